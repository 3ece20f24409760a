"""Which pairs a person may take, and which of them comes first.

Every pair lies in one lane: the open one, or that of an assignment to chosen people. The queue reads the first free
pair of each batch in each of a person's lanes from an index, so it never walks past a paused batch or another's lane.
"""

from dataclasses import dataclass
from math import inf
from typing import Any, Literal

from django.db.models import Case, Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, When

from annotate.projects.models import OPEN_LANE, Assignment, Batch, Pair, Project, Share, Stage, listed
from annotate.review.models import Annotation, Kind, Status
from annotate.statements import prepared, update_row

Reason = Literal["suggesting", "piloting", "paused", "quota", "assigned", "archived", "finished"]


@dataclass(frozen=True)
class Lane:
    id: int = OPEN_LANE
    #: The person's share, where it has a quota.
    share: Share | None = None
    #: They have reached that quota.
    full: bool = False
    #: What is left of it is needed for the pairs that are reserved for them.
    reserved_only: bool = False

    def count_claim(self) -> bool:
        """False if the same person has claimed a pair under this quota since it was read."""
        share = self.share
        return share is None or update_row(share, {"claims": share.claims + 1}, unchanged=["claims"])


def inherited_terms(pair: Pair) -> dict[str, Any]:
    """The fields with which a pair that takes this one's place goes to the same people, in the same way."""
    fields = ("assignment_id", "lane", "reserved", "dealt", "dealt_blind", "lots")
    return dict(Pair.objects.values(*fields).get(pk=pair.pk))


def touching() -> QuerySet[Annotation]:
    """Work that keeps its author from getting the pair again. A lapsed draft goes back to them, if it is still free."""
    return Annotation.objects.exclude(status=Status.LAPSED, kind=Kind.PLANNED)


def _untouched_by(user: Any) -> Q:
    return ~Q(Exists(touching().filter(pair=OuterRef("pk"), user=user)))


def _counted(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by().values(count=Func("pk", function="COUNT", output_field=IntegerField())))


def shares_with_room(project: int) -> QuerySet[Share, Any]:
    """The shares in lanes that have a free pair. `room` is what is left of a quota, and null without one."""
    held = Annotation.objects.filter(
        project=project,
        user=OuterRef("user"),
        status__in=(Status.DRAFT, Status.SUBMITTED),
        kind=Kind.PLANNED,
        pair__assignment=OuterRef("assignment"),
    )
    free = Pair.objects.filter(lane=OuterRef("assignment"), vacant=True)
    room = Case(When(quota__isnull=False, then=F("quota") - _counted(held)), output_field=IntegerField())
    return Share.objects.filter(Exists(free), assignment__project=project).annotate(room=room)


@prepared
def _shares(*, project: int, user: int, mark: str) -> QuerySet[Share, Any]:
    reserved = Pair.objects.filter(project=project, lane=OuterRef("assignment"), vacant=True, reserved__gt="")
    owed = _counted(reserved.filter(_untouched_by(user), reserved__contains=mark))
    return shares_with_room(project).filter(user=user).annotate(owed=Case(When(quota__isnull=False, then=owed)))


def lanes_of(project: Project, user: int) -> list[Lane]:
    assigned = [
        Lane(share.assignment_id)
        if share.quota is None
        else Lane(share.assignment_id, share, full=share.room <= 0, reserved_only=share.room <= share.owed)
        for share in _shares(project=project.pk, user=user, mark=listed([user]))
    ]
    return [*assigned, Lane()]


@prepared
def _first(
    order: str,
    suggested: bool | None,
    reserved_only: bool,
    pilots_only: bool,
    paused: bool,
    /,
    *,
    project: int,
    last: int,
    lane: int,
    user: int,
    mark: str,
) -> QuerySet[Pair, Any]:
    mine = Q(reserved__contains=mark) if reserved_only else Q(reserved="") | Q(reserved__contains=mark)
    # Given a plain bound on `position`, SQLite walks that index and sorts every pair, whatever the queue's order.
    free = Pair.objects.alias(place=F("position") + 0).filter(_untouched_by(user), mine, vacant=True, place__lte=last)
    if suggested is not None:
        free = free.exclude(suggested_by="") if suggested else free.filter(suggested_by="")
    batches = Batch.objects.filter(project=project, stage=Stage.READY, paused=paused)
    if pilots_only:
        # A pilot is small, and its pairs are found by its own index. The sum keeps the planner from the lanes'.
        free = free.alias(road=F("lane") + 0).filter(assignment=OuterRef("pk"), road=lane)
        sources: QuerySet[Any] = Assignment.objects.filter(project=project, pilot__isnull=False)
        free = free.filter(batch__stage=Stage.READY, batch__paused=paused)
    else:
        sources, free = batches, free.filter(lane=lane, batch=OuterRef("pk"))
    firsts = sources.values(first=Subquery(free.order_by(order).values("pk")[:1]))
    found = Pair.objects.filter(pk__in=firsts).annotate(rank=F("batch__rank"), pilot=F("assignment__pilot"))
    return found.order_by(F("pilot").asc(nulls_last=True), F("rank").asc(nulls_last=True), order)[:1]


def first_pair(
    project: Project, user: int, lanes: list[Lane], *, suggested: bool | None, paused: bool = False, held: bool = False
) -> tuple[Pair, Lane] | None:
    """Pilots come first, then batches in their order, and assigned pairs before those that anyone may take.

    `paused` looks in the paused batches instead, and `held` also at the pairs that wait for a pilot.
    """
    order = project.queue_field if suggested else "position"
    pilots_only = project.piloting and not held
    asking: dict[str, Any] = {"project": project.pk, "last": project.last_position, "user": user}
    found = [
        (pair, lane)
        for lane in lanes
        if not lane.full
        for pair in _first(
            order, suggested, lane.reserved_only, pilots_only, paused, lane=lane.id, mark=listed([user]), **asking
        )
    ]

    def turn(candidate: tuple[Any, Lane]) -> tuple[float, ...]:
        pair, lane = candidate
        return pair.pilot or inf, pair.rank or inf, lane.id == OPEN_LANE, getattr(pair, order) or 0

    return min(found, key=turn, default=None)


def why_empty(project: Project, user: int) -> Reason:
    """Why the user gets no pair. Of several causes, it names the one that would end first."""
    lanes = lanes_of(project, user)
    if first_pair(project, user, lanes, suggested=False):
        return "suggesting"
    if project.piloting and first_pair(project, user, lanes, suggested=None, held=True):
        return "piloting"
    if first_pair(project, user, lanes, suggested=None, paused=True, held=True):
        return "paused"
    left = Pair.objects.filter(_untouched_by(user), vacant=True, batch__stage=Stage.READY)
    if left.filter(lane__in=[lane.id for lane in lanes if lane.full]).exists():
        return "quota"
    in_lanes = left.filter(lane__in=project.assignments.values("pk"))
    return "assigned" if in_lanes.exists() or left.filter(project=project, reserved__gt="").exists() else "finished"
