"""The inbox in the API. Its threads are answered and resolved through their annotations' routes."""

from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.inbox.boxes import Inbox
from annotate.inbox.serializers import InboxCountSerializer, InboxFilter, InboxItemSerializer
from annotate.review.models import Thread


class Threads(GenericAPIView[Thread]):
    queryset = Thread.objects.none()

    @extend_schema(parameters=[InboxFilter], responses=InboxItemSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The threads that wait for you, or those of another box, newest first."""
        chosen = parameters(InboxFilter, request.GET)
        inbox = Inbox(signed_in(request), chosen.get("project"))
        page = self.paginate_queryset(inbox.threads(chosen["box"])) or []
        return self.get_paginated_response(InboxItemSerializer(inbox.items(page), many=True).data)


class Count(APIView):
    @extend_schema(responses=InboxCountSerializer)
    def get(self, request: Request) -> Response:
        """How many threads wait for you."""
        return Response({"count": Inbox(signed_in(request)).count()})
