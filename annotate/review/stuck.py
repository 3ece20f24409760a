"""Pairs that wait for an annotation which no one is going to make, and the ways to free them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat
from django.db.models.lookups import Contains, Exact
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotate.projects.models import OPEN_LANE, Pair, Project, Role, Share, State, unlisted
from annotate.review.lanes import shares_with_room, touching
from annotate.review.models import Annotation, Comment, Kind, Status
from annotate.review.queue import admit_extras
from annotate.review.state import locked, settle

#: After this long, someone who has not annotated is no longer waited for.
PATIENCE = timedelta(days=7)


@dataclass(frozen=True)
class Stuck:
    id: int
    key: str
    text1: str
    text2: str
    planned: int
    submitted: list[str]
    skipped: list[str]
    #: Those whose submitted work was reopened or sent back, and has not come in again.
    awaited: list[str]
    #: The only people who may take it, if it is not for everyone.
    assigned: list[str]
    #: Those of them who have reached their quota, and those who have left or can no longer sign in.
    at_quota: list[str]
    gone: list[str]

    @property
    def reason(self) -> str:
        if self.awaited:
            return f"It has waited for over a week for {', '.join(self.awaited)} to submit it again."
        if self.assigned:
            causes = {"Skipped by": self.skipped, "Quota reached by": self.at_quota, "No longer here:": self.gone}
            told = (f" {cause} {', '.join(names)}." for cause, names in causes.items() if names)
            return (
                f"It is assigned to {', '.join(self.assigned)}, and no one of them is left to take it.{''.join(told)}"
            )
        if self.skipped:
            return f"It was skipped by {', '.join(self.skipped)}, and no one else is left to take it."
        return f"It needs {self.planned} annotation{pluralize(self.planned)}, and no one else is left to take it."


class _Takers:
    """Who can still be given a pair. A pause is a manager's wish, and makes no pair stuck."""

    def __init__(self, project: Project) -> None:
        lately = project.annotations.filter(user=OuterRef("user"), created__gt=timezone.now() - PATIENCE)
        self.members = project.memberships.filter(user__is_active=True)
        rows = self.members.values_list("user", "role", Exists(lately))
        self.present = {user for user, _, _ in rows}
        #: By lane. In the open one they are the annotators, and those others who have annotated of late.
        self.waited_for = defaultdict[int, set[int]](set)
        self.waited_for[OPEN_LANE] = {user for user, role, annotates in rows if annotates or role == Role.ANNOTATOR}
        self.shares = []
        for share in shares_with_room(project.pk):
            if share.user_id in self.present and (share.room is None or share.room > 0):
                self.waited_for[share.assignment_id].add(share.user_id)
                self.shares.append(share.pk)

    def of(self, lane: int, reserved: str) -> set[int]:
        if not reserved:
            return self.waited_for[lane]
        return unlisted(reserved) & (self.present if lane == OPEN_LANE else self.waited_for[lane])

    def exist(self) -> Exists:
        """For a query of pairs: someone `of` its lane has not had it yet."""
        lane, reserved = OuterRef("lane"), OuterRef("reserved")
        named = Q(
            Contains(reserved, Concat(Value(","), Cast("user", TextField()), Value(","), output_field=TextField()))
        )
        unreserved = Q(Exact(reserved, ""))
        share = Share.objects.filter(pk__in=self.shares, assignment=OuterRef(lane), user=OuterRef("user"))
        in_open_lane = Q(Exact(lane, OPEN_LANE)) & (named | (unreserved & Q(user__in=self.waited_for[OPEN_LANE])))
        had = touching().filter(pair=OuterRef(OuterRef("pk")), user=OuterRef("user"))
        return Exists(self.members.filter(in_open_lane | ((unreserved | named) & Exists(share)), ~Exists(had)))


def stuck_pairs(project: Project) -> QuerySet[Pair]:
    if project.archived:
        return Pair.objects.none()
    takers = _Takers(project)
    vacant = Pair.objects.filter(project=project, vacant=True)
    spent = vacant.filter(~takers.exist(), planned__gt=0)
    # Unopened pairs are many, and are told by their lane and their people alone.
    lanes = [lane for lane in project.assignments.values_list("pk", flat=True) if not takers.of(lane, "")]
    unopened = [Pair.objects.filter(vacant=True, lane__in=lanes)]
    reserved, deserted = vacant.filter(reserved__gt=""), defaultdict(list)
    for lane, people in reserved.values_list("lane", "reserved").distinct():
        if lane not in lanes and not takers.of(lane, people):
            deserted[lane].append(people)
    unopened += [reserved.filter(lane=lane, reserved__in=people) for lane, people in deserted.items()]
    ids = spent.values("pk").union(_abandoned(project).values("pair"), *(each.values("pk") for each in unopened))
    return Pair.objects.filter(pk__in=ids).order_by("position")


def _abandoned(project: Project) -> QuerySet[Annotation]:
    """Work that has been submitted once has no lease, so it never lapses by itself."""
    since = timezone.now() - PATIENCE
    drafts = project.annotations.filter(status=Status.DRAFT, kind=Kind.PLANNED, lease_until=None)
    discussed = Comment.objects.filter(annotation=OuterRef("pk"), created__gt=since)
    return drafts.filter(~Exists(discussed), pair__state=State.OPEN, latest__created__lt=since)


def explain(project: Project, pairs: Sequence[Pair]) -> list[Stuck]:
    work = Annotation.objects.filter(pair__in=pairs).exclude(kind=Kind.PRACTICE).order_by("user__username")
    rows = list(work.values_list("pk", "pair", "status", "user__username"))
    abandoned = set(_abandoned(project).filter(pair__in=pairs).values_list("pk", flat=True))
    present = set(project.memberships.filter(user__is_active=True).values_list("user", flat=True))
    had = set(touching().filter(pair__in=pairs).values_list("pair", "user"))
    in_lane = defaultdict[int, set[int]](set)
    for lane, user in Share.objects.filter(assignment__project=project).values_list("assignment", "user"):
        in_lane[lane].add(user)
    assigned = {pair.pk: unlisted(pair.reserved) or in_lane[pair.lane] for pair in pairs}
    names = dict(User.objects.filter(pk__in=set().union(*assigned.values())).values_list("pk", "username"))

    def named(users: set[int]) -> list[str]:
        return sorted(names[user] for user in users if user in names)

    def described(pair: Pair) -> Stuck:
        own = [(pk, status, name) for pk, of, status, name in rows if of == pair.pk]
        submitted, skipped = (
            [name for _, status, name in own if status == wanted] for wanted in (Status.SUBMITTED, Status.SKIPPED)
        )
        awaited = [name for pk, _, name in own if pk in abandoned]
        people = assigned[pair.pk]
        # Nothing but a quota keeps a stuck pair from someone of its people who has not had it.
        at_quota = {user for user in people & present if (pair.pk, user) not in had}
        whose = map(named, (people, at_quota, people - present))
        planned = pair.planned or pair.dealt
        return Stuck(pair.pk, pair.key, pair.text1, pair.text2, planned, submitted, skipped, awaited, *whose)

    return [*map(described, pairs)]


def free(*, project: Project, remedy: str, pairs: Collection[int] | None = None) -> int:
    """Apply a remedy to the stuck pairs, or to those of them in `pairs`. Returns how many it freed.

    "offer" puts them back in the queue, also for the people who skipped them, and for everyone if those that they are
    assigned to still cannot take them. "settle" makes do with the annotations that they have.
    """
    chosen = stuck_pairs(project) if pairs is None else stuck_pairs(project).filter(pk__in=pairs)
    before = set(chosen.values_list("pk", flat=True))
    for pair in chosen.filter(planned__gt=0).defer("text1", "text2", "metadata"):
        pair.project = project
        with locked(pair):
            if pair.state != State.OPEN:
                continue
            _abandoned(project).filter(pair=pair).update(status=Status.LAPSED)
            admit_extras(pair)
            if remedy == "offer":
                skipped = pair.annotations.filter(status=Status.SKIPPED).exclude(kind=Kind.PRACTICE)
                skipped.update(status=Status.LAPSED, kind=Kind.PLANNED)
            else:
                pair.planned = sum(annotation.holds_place for annotation in pair.annotations.all()) or pair.planned
            settle(pair)
    if remedy == "offer":
        left = stuck_pairs(project) if pairs is None else stuck_pairs(project).filter(pk__in=pairs)
        left.exclude(lane=OPEN_LANE, reserved="").update(lane=OPEN_LANE, reserved="")
    return len(before - set(stuck_pairs(project).values_list("pk", flat=True)))
