"""How the API pages its lists. DRF loads this while `api` is importing DRF, so it cannot lie there."""

from rest_framework.pagination import PageNumberPagination


class Pagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200
