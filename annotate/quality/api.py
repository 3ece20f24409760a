"""The dashboard and the pair browser in the API."""

from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api import parameters
from annotate.projects.access import project_for
from annotate.projects.models import Pair, Role
from annotate.quality import browser
from annotate.quality.breakdowns import breakdowns
from annotate.quality.dashboard import dashboard, hidden_pairs
from annotate.quality.round_serializers import BreakdownFilter, BreakdownSerializer
from annotate.quality.serializers import DashboardSerializer, PairRowSerializer
from annotate.review.filters import FilterSerializer, read_filters


class Dashboard(APIView):
    @extend_schema(responses=DashboardSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Progress, each person's pace and acceptance, and agreement."""
        return Response(DashboardSerializer(dashboard(request, project_for(request, project_id, Role.MANAGER))).data)


class Agreement(APIView):
    @extend_schema(parameters=[BreakdownFilter], responses=BreakdownSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """For each condition: agreement by batch, by label and for each two people, with bootstrap intervals."""
        project = project_for(request, project_id, Role.MANAGER)
        found = breakdowns(project, hidden=hidden_pairs(request, project), **parameters(BreakdownFilter, request.GET))
        return Response(BreakdownSerializer(found, many=True).data)


class Pairs(GenericAPIView[Pair]):
    queryset = Pair.objects.none()
    serializer_class = PairRowSerializer

    @extend_schema(parameters=[FilterSerializer], responses=PairRowSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """A project's pairs, in order. Filters on the work find only pairs whose work you may see."""
        project = project_for(request, project_id, Role.ADJUDICATOR)
        ids = self.paginate_queryset(
            browser.matching(request, project, read_filters(request.query_params, project.scheme))
        )
        return self.get_paginated_response(PairRowSerializer(browser.rows(request, project, ids or []), many=True).data)
