"""The routes that adjudicators and managers call on a pair."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api import validated
from annotate.projects.access import project_for, signed_in
from annotate.projects.models import Role, State
from annotate.review import oversight, presenting
from annotate.review import serializers as shapes
from annotate.review.access import inspectable_pairs, inspected_annotation, pair_for
from annotate.review.checking import Work
from annotate.suggestions.serializers import TextsSerializer


class Inspection(APIView):
    @extend_schema(responses=shapes.InspectionSerializer)
    def get(self, request: Request, pair_id: int) -> Response:
        """A pair with everyone's work and its gold."""
        return Response(presenting.inspection(pair_for(request, pair_id)))


class DisputesSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    pairs = serializers.ListField(child=serializers.IntegerField(), help_text="The ids of the first 200.")


class Disputes(APIView):
    @extend_schema(responses=DisputesSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The pairs that wait for an adjudicator."""
        project = project_for(request, project_id, Role.ADJUDICATOR)
        disputed = inspectable_pairs(request, project).filter(state=State.DISPUTED).order_by("position")
        return Response({"count": disputed.count(), "pairs": list(disputed.values_list("pk", flat=True)[:200])})


class Adjudicate(APIView):
    @extend_schema(request=shapes.AdjudicateSerializer, responses=shapes.InspectionSerializer)
    def put(self, request: Request, pair_id: int) -> Response:
        """Settle a dispute, or correct a pair. Chunks in no link become NOALI."""
        pair = pair_for(request, pair_id)
        body = validated(shapes.AdjudicateSerializer, request)
        oversight.adjudicate(pair=pair, user=signed_in(request), base=body["base"], work=Work.from_json(body))
        return Response(presenting.inspection(pair))


class Exclude(APIView):
    @extend_schema(request=shapes.ExcludeSerializer, responses=shapes.InspectionSerializer)
    def put(self, request: Request, pair_id: int) -> Response:
        """Take a pair out of the queue and the exports, or put it back."""
        pair = pair_for(request, pair_id, Role.MANAGER)
        oversight.set_excluded(pair=pair, **validated(shapes.ExcludeSerializer, request))
        return Response(presenting.inspection(pair))


class FixText(APIView):
    @extend_schema(request=TextsSerializer, responses={201: shapes.InspectionSerializer})
    def post(self, request: Request, pair_id: int) -> Response:
        """Correct a pair's text. The answer is the new pair that takes its place."""
        pair = pair_for(request, pair_id, Role.MANAGER)
        fixed = oversight.fix_text(pair=pair, **validated(TextsSerializer, request))
        return Response(presenting.inspection(fixed), status=201)


class SendBack(APIView):
    @extend_schema(request=shapes.CommentSerializer, responses=shapes.InspectionSerializer)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Return submitted work to its author with a comment."""
        annotation = inspected_annotation(request, annotation_id, Role.MANAGER)
        body = validated(shapes.CommentSerializer, request)
        oversight.send_back(annotation=annotation, author=signed_in(request), **body)
        return Response(presenting.inspection(annotation.pair))
