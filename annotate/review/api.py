"""The routes that an annotator's editor calls."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api import validated
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for, signed_in
from annotate.projects.models import Project
from annotate.review import presenting, saving
from annotate.review import serializers as shapes
from annotate.review.access import own_annotation, readable_annotation
from annotate.review.checking import Work
from annotate.review.history import annotations_by
from annotate.review.models import Annotation, Revision
from annotate.review.queue import Empty, next_annotation
from annotate.review.resuggesting import request_resuggestion
from annotate.suggestions.serializers import ChunksSerializer
from annotate.suggestions.services import suggestion_problem


def _from_queue(project: Project, user: User, options: dict[str, Any]) -> presenting.Json:
    found = next_annotation(project=project, user=user, **options)
    if not isinstance(found, Empty):
        return {"annotation": presenting.task(found), "empty": None}
    problem = suggestion_problem(project) if found.reason == "suggesting" else ""
    return {"annotation": None, "empty": {**vars(found), "problem": problem}}


class Next(APIView):
    @extend_schema(request=shapes.NextSerializer, responses=shapes.QueueSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Resume your unfinished work, or claim the next pair."""
        project = project_for(request, project_id)
        return Response(_from_queue(project, signed_in(request), validated(shapes.NextSerializer, request)))


class HistoryFilter(serializers.Serializer[Any]):
    before = serializers.IntegerField(required=False, min_value=0, max_value=2**62, help_text="An annotation's id.")
    differing = serializers.BooleanField(required=False, help_text="Only work that differs from settled gold.")


@extend_schema(parameters=[HistoryFilter])
class History(ListAPIView[Annotation]):
    """Your annotations in a project, newest first."""

    queryset = Annotation.objects.none()
    serializer_class = shapes.HistorySerializer

    def get_queryset(self) -> QuerySet[Annotation]:
        project = project_for(self.request, self.kwargs["project_id"])
        chosen = HistoryFilter(data=self.request.query_params)
        chosen.is_valid(raise_exception=True)
        return annotations_by(project=project, user=signed_in(self.request), **chosen.validated_data)


class Task(APIView):
    @extend_schema(responses=shapes.TaskSerializer)
    def get(self, request: Request, annotation_id: int) -> Response:
        """One of your annotations."""
        return Response(presenting.task(own_annotation(request, annotation_id)))


class Revisions(GenericAPIView[Revision]):
    queryset = Revision.objects.none()

    @extend_schema(responses=shapes.RevisionSerializer(many=True))
    def get(self, request: Request, annotation_id: int) -> Response:
        """An annotation's revisions, newest first. To restore one, save its content again."""
        page = self.paginate_queryset(readable_annotation(request, annotation_id).revisions.order_by("-number"))
        return self.get_paginated_response([presenting.revision(revision) for revision in page or ()])

    @extend_schema(request=shapes.SaveSerializer, responses=shapes.SavedSerializer)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Save or submit. A stale `base` gets a 409; repeating a save whose answer was lost is safe."""
        annotation = own_annotation(request, annotation_id)
        body = validated(shapes.SaveSerializer, request)
        revision = saving.save(
            annotation=annotation,
            base=body["base"],
            work=Work.from_json(body),
            submit=body["submit"],
            seconds=body["seconds"],
        )
        following = _from_queue(annotation.project, signed_in(request), body["next"]) if "next" in body else None
        return Response(
            {"revision": revision.number, "status": annotation.status, "kind": annotation.kind, "next": following}
        )


class Skip(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Leave this pair to someone else."""
        saving.skip(annotation=own_annotation(request, annotation_id))
        return Response(status=204)


class Flag(APIView):
    @extend_schema(request=shapes.FlagSerializer, responses={204: None})
    def put(self, request: Request, annotation_id: int) -> Response:
        """Raise or clear a flag, on your own annotation or one that you may inspect."""
        annotation = readable_annotation(request, annotation_id)
        saving.flag(annotation=annotation, **validated(shapes.FlagSerializer, request))
        return Response(status=204)


class Comments(APIView):
    @extend_schema(request=shapes.CommentSerializer, responses={201: shapes.CommentSerializer})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Add to an annotation's thread, which its author, adjudicators and managers read."""
        annotation = readable_annotation(request, annotation_id)
        body = validated(shapes.CommentSerializer, request)
        written = saving.comment(annotation=annotation, author=signed_in(request), **body)
        return Response(presenting.comment(written), status=201)


class Resuggest(APIView):
    @extend_schema(request=ChunksSerializer, responses={202: JobSerializer})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Ask for a suggestion on your own chunks. The job's `result` is the suggestion."""
        annotation = own_annotation(request, annotation_id)
        job = request_resuggestion(annotation=annotation, **validated(ChunksSerializer, request))
        return Response(JobSerializer(job).data, status=202)
