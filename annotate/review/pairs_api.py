"""The routes with which adjudicators and managers see and settle pairs."""

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import parameters, validated
from annotate.projects.access import project_for
from annotate.projects.models import Pair, Role, State
from annotate.review import gold, pairs, payloads, stuck
from annotate.review import serializers as shapes
from annotate.review.access import (
    inspectable_pairs,
    inspected_annotation,
    pair_for,
)
from annotate.review.work import Work
from annotate.suggestions.serializers import TextsSerializer


def _inspected(request: Request, pair: Pair, status: int = 200) -> Response:
    return Response(payloads.inspection(pair, signed_in(request), manages=pair.project.viewer_manages), status=status)


class Inspection(APIView):
    @extend_schema(responses=shapes.InspectionSerializer)
    def get(self, request: Request, pair_id: int) -> Response:
        """A pair with everyone's work and its gold."""
        return _inspected(request, pair_for(request, pair_id))


class Disputes(APIView):
    @extend_schema(parameters=[shapes.DisputesFilter], responses=shapes.DisputesSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The pairs that wait for an adjudicator."""
        project = project_for(request, project_id, Role.ADJUDICATOR)
        revised = parameters(shapes.DisputesFilter, request.GET)["revised"]
        waiting = Q(revised=True) if revised else Q(state=State.DISPUTED)
        disputed = inspectable_pairs(request, project).filter(waiting).order_by("position")
        return Response({"count": disputed.count(), "pairs": list(disputed.values_list("pk", flat=True)[:200])})


class Adjudicate(APIView):
    @extend_schema(request=shapes.AdjudicateSerializer, responses=shapes.InspectionSerializer)
    def put(self, request: Request, pair_id: int) -> Response:
        """Settle a dispute, or correct a pair."""
        pair = pair_for(request, pair_id)
        body = validated(shapes.AdjudicateSerializer, request)
        gold.adjudicate(
            pair=pair, user=signed_in(request), base=body["base"], work=Work.from_json(body, pair.project.scheme)
        )
        return _inspected(request, pair)


class RestoreGold(APIView):
    @extend_schema(request=shapes.RestoreSerializer, responses=shapes.InspectionSerializer)
    def post(self, request: Request, pair_id: int) -> Response:
        """Make one of the pair's `earlier_golds` its gold again."""
        pair = pair_for(request, pair_id)
        gold.restore_gold(pair=pair, user=signed_in(request), **validated(shapes.RestoreSerializer, request))
        return _inspected(request, pair)


class KeepGold(APIView):
    @extend_schema(request=shapes.BaseSerializer, responses=shapes.InspectionSerializer)
    def post(self, request: Request, pair_id: int) -> Response:
        """Let the gold of a `revised` pair stand as it is."""
        pair = pair_for(request, pair_id)
        gold.keep_gold(pair=pair, **validated(shapes.BaseSerializer, request))
        return _inspected(request, pair)


class DropGold(APIView):
    @extend_schema(request=shapes.BaseSerializer, responses=shapes.InspectionSerializer)
    def post(self, request: Request, pair_id: int) -> Response:
        """Leave the pair to its annotations again. The gold stays in its history."""
        pair = pair_for(request, pair_id, Role.MANAGER)
        gold.drop_gold(pair=pair, **validated(shapes.BaseSerializer, request))
        return _inspected(request, pair)


class Draft(APIView):
    @extend_schema(request=shapes.GoldDraftSerializer, responses={204: None})
    def put(self, request: Request, pair_id: int) -> Response:
        """Keep your edits to a pair's gold without making them gold. They come back as the pair's `draft`."""
        pair, body = pair_for(request, pair_id), validated(shapes.GoldDraftSerializer, request)
        work = Work.from_json(body, pair.project.scheme)
        gold.keep_draft(pair=pair, user=signed_in(request), base=body["base"], work=work, decided=body["decided"])
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pair_id: int) -> Response:
        """Discard those edits."""
        gold.discard_draft(pair=pair_for(request, pair_id), user=signed_in(request))
        return Response(status=204)


class Planned(APIView):
    @extend_schema(request=shapes.PlannedSerializer, responses=shapes.InspectionSerializer)
    def put(self, request: Request, pair_id: int) -> Response:
        """Change how many people annotate a pair."""
        pair = pair_for(request, pair_id, Role.MANAGER)
        pairs.set_planned(pair=pair, **validated(shapes.PlannedSerializer, request))
        return _inspected(request, pair)


class StuckPairs(GenericAPIView[Pair]):
    queryset = Pair.objects.none()
    serializer_class = shapes.StuckSerializer

    @extend_schema(responses=shapes.StuckSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The pairs that wait for an annotation which no one is going to make."""
        project = project_for(request, project_id, Role.MANAGER)
        page = self.paginate_queryset(stuck.stuck_pairs(project)) or []
        return self.get_paginated_response(shapes.StuckSerializer(stuck.explain(project, page), many=True).data)

    @extend_schema(request=shapes.RemedySerializer, responses=shapes.FreedSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Free stuck pairs."""
        project = project_for(request, project_id, Role.MANAGER)
        return Response({"freed": stuck.free(project=project, **validated(shapes.RemedySerializer, request))})


class Exclude(APIView):
    @extend_schema(request=shapes.ExcludeSerializer, responses=shapes.InspectionSerializer)
    def put(self, request: Request, pair_id: int) -> Response:
        """Take a pair out of the queue and the exports, or put it back."""
        pair = pair_for(request, pair_id, Role.MANAGER)
        pairs.set_excluded(pair=pair, **validated(shapes.ExcludeSerializer, request))
        return _inspected(request, pair)


class FixText(APIView):
    @extend_schema(request=TextsSerializer, responses={201: shapes.InspectionSerializer})
    def post(self, request: Request, pair_id: int) -> Response:
        """Correct a pair's text. The answer is the new pair that takes its place."""
        pair = pair_for(request, pair_id, Role.MANAGER)
        fixed = pairs.fix_text(pair=pair, **validated(TextsSerializer, request))
        return _inspected(request, fixed, 201)


class SendBack(APIView):
    @extend_schema(request=shapes.SendBackSerializer, responses=shapes.InspectionSerializer)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Return submitted work to its author with a comment."""
        annotation = inspected_annotation(request, annotation_id, Role.MANAGER)
        body = validated(shapes.SendBackSerializer, request)
        gold.send_back(annotation=annotation, author=signed_in(request), **body)
        return _inspected(request, annotation.pair)
