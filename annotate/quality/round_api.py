"""Rounds and bulk actions in the API."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import validated
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.quality import bulk, rounds, selections
from annotate.quality import round_serializers as shapes
from annotate.quality.models import Action


class Rounds(APIView):
    @extend_schema(responses=shapes.RoundsSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The batches in the queue's order, and who has been given what."""
        return Response(shapes.RoundsSerializer(rounds.rounds(project_for(request, project_id, Role.MANAGER))).data)

    @extend_schema(request=shapes.RoundsChangeSerializer, responses={204: None})
    def patch(self, request: Request, project_id: int) -> Response:
        """Order, pause or resume batches, or open the pairs that wait for a pilot."""
        project = project_for(request, project_id, Role.MANAGER)
        rounds.change_rounds(project=project, **validated(shapes.RoundsChangeSerializer, request))
        return Response(status=204)


class Quotas(APIView):
    @extend_schema(request=shapes.QuotasSerializer, responses={204: None})
    def put(self, request: Request, project_id: int, assignment_id: int) -> Response:
        """Change people's quotas in an assignment."""
        assignment = get_object_or_404(project_for(request, project_id, Role.MANAGER).assignments, pk=assignment_id)
        rounds.set_quotas(assignment=assignment, **validated(shapes.QuotasSerializer, request))
        return Response(status=204)


class Actions(GenericAPIView[Action]):
    queryset = Action.objects.none()
    serializer_class = shapes.ActionSerializer

    @extend_schema(responses=shapes.ActionSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """What has been done to many pairs at once, newest first."""
        actions = project_for(request, project_id, Role.MANAGER).actions.select_related("user", "job")
        return self.get_paginated_response(shapes.ActionSerializer(self.paginate_queryset(actions), many=True).data)

    @extend_schema(request=shapes.BulkSerializer, responses={201: shapes.ActionSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Assign pairs, start a pilot, ask for another opinion, exclude, or accept the majority."""
        project = project_for(request, project_id, Role.MANAGER)
        action = selections.start(request, project, validated(shapes.BulkSerializer, request))
        return Response(shapes.ActionSerializer(action).data, status=201)


class Forecast(APIView):
    @extend_schema(request=shapes.BulkSerializer, responses=shapes.ForecastSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """What an action would do. Nothing is changed."""
        project = project_for(request, project_id, Role.MANAGER)
        forecast = selections.forecast(request, project, validated(shapes.BulkSerializer, request))
        return Response(shapes.ForecastSerializer(forecast).data)


class Undo(APIView):
    @extend_schema(request=None, responses=shapes.ActionSerializer)
    def post(self, request: Request, project_id: int, action_id: int) -> Response:
        """Undo an action. What has been annotated or decided since stands."""
        action = get_object_or_404(project_for(request, project_id, Role.MANAGER).actions, pk=action_id)
        bulk.undo(action=action, user=signed_in(request))
        return Response(shapes.ActionSerializer(action).data)
