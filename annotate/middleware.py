"""Shows every refusal on a page of ours."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from annotate.errors import Refused


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        """A service's refusal of a form is shown on the page that the user came from."""
        if not isinstance(exception, Refused):
            return None
        if request.method == "POST" and (origin := _origin(request)):
            messages.error(request, str(exception))
            response = redirect(origin)
            response.refused = True  # type: ignore[attr-defined]
            return response
        return render(request, "400.html", {"reason": str(exception)}, status=400)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and not response.content:
            response.content = render(request, "405.html").content
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", {"reason": reason, "origin": _origin(request)}, status=403)


def _origin(request: HttpRequest) -> str:
    origin = request.headers.get("Referer", "")
    return origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else ""
