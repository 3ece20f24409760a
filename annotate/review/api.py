"""The routes that an annotator's editor calls."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import validated
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Pair, Project, Role
from annotate.review import annotations, payloads, threads
from annotate.review import serializers as shapes
from annotate.review.access import (
    own_annotation,
    readable_annotation,
)
from annotate.review.annotations import annotations_by
from annotate.review.models import Annotation, Revision
from annotate.review.queue import Empty, next_annotation, show
from annotate.review.serializers import HistoryFilter
from annotate.review.sightings import note_inspection
from annotate.review.suggestions import request_alignment, request_resuggestion
from annotate.review.work import Work
from annotate.suggestions.serializers import AlignSerializer, ChunksSerializer
from annotate.suggestions.suggestions import hurry_suggestions


def _from_queue(project: Project, user: User, options: dict[str, Any]) -> payloads.Json:
    found = next_annotation(project=project, user=user, **options)
    if not isinstance(found, Empty):
        return {"annotation": payloads.task(found), "empty": None}
    problem = hurry_suggestions(project) if found.reason == "suggesting" else ""
    skipped = list(annotations.skipped_by(project=project, user=user).values_list("pk", flat=True))
    reason = "skipped" if skipped and found.reason == "finished" else found.reason
    left = {"reason": reason, "skipped": len(skipped), "first_skipped": next(iter(skipped), None)}
    return {"annotation": None, "empty": {**vars(found), **left, "problem": problem}}


class Next(APIView):
    @extend_schema(request=shapes.NextSerializer, responses=shapes.QueueSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Resume your unfinished work, or claim the next pair."""
        project = project_for(request, project_id)
        return Response(_from_queue(project, signed_in(request), validated(shapes.NextSerializer, request)))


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
        return Response(payloads.task(own_annotation(request, annotation_id)))


class Show(APIView):
    @extend_schema(request=None, responses=shapes.TaskSerializer)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Say that you are showing a pair which you fetched `ahead`. The answer has its newest suggestion."""
        return Response(payloads.task(show(own_annotation(request, annotation_id))))


class Revisions(GenericAPIView[Revision]):
    queryset = Revision.objects.none()

    @extend_schema(responses=shapes.RevisionSerializer(many=True))
    def get(self, request: Request, annotation_id: int) -> Response:
        """An annotation's revisions, newest first. To restore one, save its content again."""
        annotation, user = readable_annotation(request, annotation_id), signed_in(request)
        if annotation.user_id != user.pk:
            note_inspection(user=user, pairs=Pair.objects.filter(pk=annotation.pair_id))
        page = self.paginate_queryset(annotation.revisions.order_by("-number"))
        return self.get_paginated_response(
            [payloads.revision(revision, annotation.project.scheme) for revision in page or ()]
        )

    @extend_schema(request=shapes.SaveSerializer, responses=shapes.SavedSerializer)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Save or submit. A stale `base` gets a 409; repeating a save whose answer was lost is safe."""
        annotation = own_annotation(request, annotation_id)
        body = validated(shapes.SaveSerializer, request)
        revision = annotations.save(
            annotation=annotation,
            base=body["base"],
            work=Work.from_json(body, annotation.project.scheme),
            submit=body["submit"],
            seconds=body["seconds"],
            suggestion=body["suggestion"],
            guidelines=body["guidelines"],
        )
        following = _from_queue(annotation.project, signed_in(request), body["next"]) if "next" in body else None
        saved = {"revision": revision.number, "status": revision.annotation.status, "kind": revision.annotation.kind}
        return Response({**saved, "withdrawn": payloads.withdrawn(annotation.pair), "next": following})


class Skip(APIView):
    @extend_schema(request=shapes.SkipSerializer, responses={204: None})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Leave this pair to someone else."""
        annotation = own_annotation(request, annotation_id)
        annotations.skip(annotation=annotation, **validated(shapes.SkipSerializer, request))
        return Response(status=204)


class TakeUp(APIView):
    @extend_schema(request=None, responses=shapes.TaskSerializer)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Take up a pair that you skipped. If someone else has its place by now, your work is `extra`."""
        return Response(payloads.task(annotations.take_up(annotation=own_annotation(request, annotation_id))))


class Flag(APIView):
    @extend_schema(request=shapes.FlagSerializer, responses={204: None})
    def put(self, request: Request, annotation_id: int) -> Response:
        """Raise or clear a flag, on your own annotation or one that you may inspect."""
        annotation = readable_annotation(request, annotation_id)
        threads.flag(annotation=annotation, **validated(shapes.FlagSerializer, request))
        return Response(status=204)


class Comments(APIView):
    @extend_schema(request=shapes.CommentSerializer, responses={201: shapes.CommentSerializer})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Add to an annotation's thread, which its author, adjudicators and managers read."""
        annotation = readable_annotation(request, annotation_id)
        body = validated(shapes.CommentSerializer, request)
        written = threads.comment(annotation=annotation, author=signed_in(request), **body)
        return Response(payloads.comment(written), status=201)


def _thread(annotation: Annotation, user: User) -> Response:
    if annotation.user_id != user.pk:
        note_inspection(user=user, pairs=Pair.objects.filter(pk=annotation.pair_id))
    return Response(payloads.thread(threads.thread_of(annotation)))


class Discussion(APIView):
    @extend_schema(responses=shapes.ThreadSerializer)
    def get(self, request: Request, annotation_id: int) -> Response:
        """An annotation's thread."""
        return _thread(readable_annotation(request, annotation_id), signed_in(request))

    @extend_schema(request=shapes.ThreadSerializer, responses=shapes.ThreadSerializer)
    def put(self, request: Request, annotation_id: int) -> Response:
        """Resolve the thread, which clears its flag, or reopen it."""
        annotation, user = readable_annotation(request, annotation_id), signed_in(request)
        threads.set_resolved(annotation=annotation, user=user, **validated(shapes.ThreadSerializer, request))
        return _thread(annotation, user)


class ReadThread(APIView):
    @extend_schema(request=shapes.SeenSerializer, responses={204: None})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Say that you have read the replies on your annotation."""
        annotation = own_annotation(request, annotation_id)
        threads.mark_read(annotation=annotation, **validated(shapes.SeenSerializer, request))
        return Response(status=204)


class Resuggest(APIView):
    @extend_schema(request=ChunksSerializer, responses={202: JobSerializer})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Ask for a suggestion on your own chunks. The job's `result` is the suggestion."""
        annotation = own_annotation(request, annotation_id)
        job = request_resuggestion(annotation=annotation, **validated(ChunksSerializer, request))
        return Response(JobSerializer(job).data, status=202)


class Align(APIView):
    @extend_schema(request=AlignSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Align sentences with the project's live model. The job's `result` has each pair's tokens and links."""
        project = project_for(request, project_id, Role.MANAGER)
        job = request_alignment(project=project, user=signed_in(request), **validated(AlignSerializer, request))
        return Response(JobSerializer(job).data, status=202)
