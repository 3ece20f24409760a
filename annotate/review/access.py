"""Who may see whose work. People who share a pair must not see each other's links by any route."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from annotate.accounts.access import signed_in
from annotate.api import gone
from annotate.projects.access import project_for
from annotate.projects.models import Pair, Project, Role, State
from annotate.review.models import Annotation, Kind, Status, Thread
from annotate.statements import prepared


@prepared
def _own(*, user: int, annotation: int) -> QuerySet[Annotation]:
    return Annotation.objects.filter(pk=annotation, user=user).select_related("pair")


def own_annotation(request: HttpRequest, annotation_id: int) -> Annotation:
    """The annotation, if it is the user's own and they are still in its project."""
    annotation = next(iter(_own(user=signed_in(request).pk, annotation=annotation_id)), None)
    if annotation is None:
        raise gone("annotation")
    annotation.project = annotation.pair.project = project_for(request, annotation.project_id)
    return annotation


def pair_for(request: HttpRequest, pair_id: int, role: Role = Role.ADJUDICATOR) -> Pair:
    """The pair, if the user may see everyone's work on it."""
    pair = Pair.objects.filter(pk=pair_id).first()
    if pair is None:
        raise gone("pair")
    project = pair.project = project_for(request, pair.project_id, role)
    if pair.position is not None and pair.position > project.last_position:
        raise Http404("No such pair.")
    if unfinished_work(request, project).filter(pair=pair).exists():
        raise PermissionDenied("Submit or skip your own annotation of this pair first.")
    if pair.state == State.OPEN and not project.viewer_manages:
        raise PermissionDenied("This pair is still being annotated.")
    return pair


def inspectable_pairs(request: HttpRequest, project: Project) -> QuerySet[Pair]:
    """The pairs that `pair_for` would give the user, who is at least an adjudicator of `project`."""
    pairs = project.pairs.exclude(pk__in=unfinished_work(request, project).values("pair"))
    return pairs if project.viewer_manages else pairs.exclude(state=State.OPEN)


def unfinished_work(request: HttpRequest, project: Project) -> QuerySet[Annotation]:
    return work_in_hand().filter(project=project, user=signed_in(request))


def work_in_hand() -> QuerySet[Annotation]:
    """The annotations whose authors must not be shown anyone else's work on the pair."""
    return Annotation.objects.filter(status=Status.DRAFT).exclude(kind=Kind.EXTRA)


def readable_threads(user: User, projects: Collection[Project]) -> QuerySet[Thread]:
    """The threads of the annotations that `readable_annotation` would give `user`, who is in all of `projects`."""
    managed = [project.pk for project in projects if project.viewer_manages]
    adjudicated = [project.pk for project in projects if project.viewer_adjudicates]
    held = work_in_hand().filter(project__in=adjudicated, user=user).values("pair")
    inspected = Q(project__in=managed) | (Q(project__in=adjudicated) & ~Q(annotation__pair__state=State.OPEN))
    readable = Q(annotation__user=user) | (inspected & ~Q(annotation__pair__in=held))
    return Thread.objects.filter(readable, project__in=projects)


def inspected_annotation(request: HttpRequest, annotation_id: int, role: Role) -> Annotation:
    """Anyone's annotation, if the user has `role` and may see everyone's work on its pair."""
    annotation = Annotation.objects.filter(pk=annotation_id).select_related("latest").first()
    if annotation is None:
        raise gone("annotation")
    annotation.pair = pair_for(request, annotation.pair_id, role)
    annotation.project = annotation.pair.project
    return annotation


def readable_annotation(request: HttpRequest, annotation_id: int) -> Annotation:
    """The user's own annotation, or one that they may inspect."""
    try:
        return own_annotation(request, annotation_id)
    except Http404:
        return inspected_annotation(request, annotation_id, Role.ADJUDICATOR)
