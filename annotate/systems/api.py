"""Comparing systems in the API."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import parameters, validated
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Pair, Role
from annotate.systems import access, scoring
from annotate.systems import serializers as s


class Systems(APIView):
    @extend_schema(parameters=[s.ChoiceSerializer], responses=s.SystemsSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Every system that fits the project, and the scored ones compared on the same pairs of today's gold."""
        comparison = access.comparison_for(request, project_id)
        return Response(
            s.SystemsSerializer(comparison, context={"job": scoring.latest_scoring(comparison.project)}).data
        )


class Scores(APIView):
    @extend_schema(request=s.ScoringRequestSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Score systems against the gold. The answer is 409 while that is under way."""
        project = project_for(request, project_id, Role.MANAGER)
        keys = validated(s.ScoringRequestSerializer, request).get("systems")
        job = scoring.request_scoring(project=project, user=signed_in(request), keys=keys)
        return Response(JobSerializer(job).data, status=202)

    @extend_schema(parameters=[s.SystemKeySerializer], responses={204: None})
    def delete(self, request: Request, project_id: int) -> Response:
        """Forget a system's results. Imported predictions stay."""
        project = project_for(request, project_id, Role.MANAGER)
        scoring.forget(project=project, key=parameters(s.SystemKeySerializer, request.GET)["system"])
        return Response(status=204)


class ConfusedPairs(GenericAPIView[Pair]):
    queryset = Pair.objects.none()
    serializer_class = s.ConfusedPairSerializer

    @extend_schema(
        parameters=[s.ChoiceSerializer, s.CellQuerySerializer], responses=s.ConfusedPairSerializer(many=True)
    )
    def get(self, request: Request, project_id: int) -> Response:
        """The pairs in a cell of the confusion matrix. A copy of a pair that you are annotating blind is withheld."""
        _, cell = access.cell_for(request, project_id)
        examples = cell.show(user=signed_in(request), places=self.paginate_queryset(cell.places) or [])
        return self.get_paginated_response(s.ConfusedPairSerializer(examples, many=True).data)


class Tables(APIView):
    @extend_schema(
        parameters=[s.ChoiceSerializer, s.TableQuerySerializer],
        responses={(200, "text/csv"): OpenApiTypes.STR, (200, "application/x-tex"): OpenApiTypes.STR},
    )
    def get(self, request: Request, project_id: int) -> HttpResponse:
        """One of the comparison's tables, as CSV or LaTeX."""
        return access.table_for(request, project_id)
