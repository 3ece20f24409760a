"""Giving pairs to people, as an assignment or as a pilot. Each is one transaction, so that its shares stay exact."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Max, Q, QuerySet, Sum
from django.template.defaultfilters import pluralize

from annotate.errors import Refused
from annotate.projects.models import OPEN_LANE, Assignment, Pair, Project, Role, Share, State, listed
from annotate.quality.dealing import Opened, Shares, deal, still_due
from annotate.quality.deeds import Before, Deed, Forecast, counted, left_out, names_of
from annotate.quality.models import Action
from annotate.review.lanes import touching
from annotate.review.models import Annotation, Kind, Status

MOST_PAIRS = 200_000
#: All that an assignment writes on a pair, and what a pair has without one.
_TERMS = {"assignment": None, "lane": OPEN_LANE, "reserved": "", "dealt": 0, "dealt_blind": False}
_IDS_A_QUERY = 5000


@dataclass(frozen=True)
class Assign(Deed):
    #: Each person's id and quota. Without any, the pairs are for every member.
    people: list[tuple[int, int | None]]
    overlap_percent: int
    overlap_people: int
    blind_percent: int
    #: Finished pairs count too, towards the shares and the quotas, as they do when a whole batch is assigned.
    whole: bool = False

    title = "Assign"
    done = "Assigned {}"
    kept = "a later assignment has taken over"
    at_once = 2000
    step = MOST_PAIRS

    def _wanted(self, project: Project) -> Q:
        pilots = list(project.assignments.exclude(pilot=None).values_list("pk", flat=True))
        annotated = Q(state__in=(State.GOLD, State.DISPUTED), planned__gt=0)
        return (Q(state=State.OPEN) | annotated if self.whole else Q(state=State.OPEN)) & ~Q(assignment__in=pilots)

    def among(self, project: Project, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        if self.people and self.overlap_percent and len(self.people) < self.overlap_people:
            raise Refused(f"Overlap pairs go to {self.overlap_people} people. Choose as many, or set the overlap to 0.")
        return pairs.filter(self._wanted(project))

    def _quotas(self, project: Project) -> dict[int, int | None]:
        """Those among whom the overlap is spread."""
        annotators = project.memberships.filter(role=Role.ANNOTATOR, user__is_active=True)
        return dict(self.people) or dict.fromkeys(annotators.values_list("user", flat=True))

    def forecast(self, project: Project, pairs: QuerySet[Pair]) -> Forecast:
        chosen, wanted = self.among(project, pairs), self._wanted(project)
        found = pairs.aggregate(
            all=Count("pk"),
            total=Count("pk", filter=wanted),
            unopened=Count("pk", filter=Q(planned=0) & wanted),
            waiting=Count("pk", filter=Q(state=State.OPEN) & wanted),
            several=Count("pk", filter=Q(planned__gt=1) & wanted),
            blinded=Count("pk", filter=Q(blind=True) & wanted),
            places=Sum("planned", filter=wanted, default=0),
            earlier=Count("assignment", filter=wanted),
        )
        total, unopened = found["total"], found["unopened"]
        why = "in a pilot, excluded, or imported as gold" if self.whole else "no longer open, or in a pilot"
        rest = left_out(found["all"] - total, why)
        if not found["waiting"]:
            return Forecast(0, ["None of these pairs is waiting for an annotation.", *rest])
        overlap = still_due(self.overlap_percent, total=total, already=found["several"], unopened=unopened)
        blind = still_due(self.blind_percent, total=total, already=found["blinded"], unopened=unopened)
        sentences = [
            f"{counted(total)} will be for {names_of(dict(self.people)) or 'every member'}.",
            *self._on_overlap(project, overlap + found["several"], overlap),
            f"{blind + found['blinded']:,} of them will be blind.",
            *self._on_quotas(chosen, found["places"] + unopened + overlap * (self.overlap_people - 1)),
        ]
        if opened := total - unopened:
            sentences.append(
                f"That counts {counted(opened)} opened already, whose overlap and blindness stay as they are."
            )
        if found["earlier"]:
            sentences.append(f"This replaces an earlier assignment on {counted(found['earlier'])}.")
        return Forecast(total, sentences + rest)

    def foreseen(self, project: Project, pairs: QuerySet[Pair], ids: Sequence[int]) -> int:
        return len(ids) if self.among(project, pairs).filter(state=State.OPEN).exists() else 0

    def _on_overlap(self, project: Project, total: int, new: int) -> Iterator[str]:
        if not total:
            yield "Each goes to one person."
            return
        people = self._quotas(project)
        yield f"{total:,} of them will go to {self.overlap_people if new == total else 'several'} people."
        if len(people) < self.overlap_people:
            yield "The project has too few annotators to spread those over, so whoever asks first will get them."
        elif new == total and self.overlap_people == 2 and not any(people.values()):
            low, rest = divmod(total, comb(len(people), 2))
            yield f"Each two of {names_of(people)} will share {low:,}{f' or {low + 1:,}' if rest else ''}."
        elif new:
            yield f"They are spread as evenly as can be over each two of {names_of(people)}."

    def _on_quotas(self, pairs: QuerySet[Pair], places: int) -> Iterator[str]:
        quotas = {user: quota for user, quota in self.people if quota is not None}
        if quotas:
            names = User.objects.filter(pk__in=quotas).order_by("username").values_list("pk", "username")
            limits = (f"{name} {quotas[user]:,}" for user, name in names)
            yield f"Quotas, which count work already done on these pairs: {', '.join(limits)}."
        if quotas and len(quotas) == len(self.people):
            held = Counter(dict(_holding().filter(pair__in=pairs).values_list("user").annotate(Count("pk"))))
            short = places - held.total() - sum(max(quota - held[user], 0) for user, quota in quotas.items())
            if short > 0:
                yield (
                    f"The quotas fall {counted(short, 'annotation')} short. Once they are reached, what is left over "
                    "shows as stuck, until you raise them or give it to others."
                )

    def apply(self, action: Action, ids: Sequence[int]) -> list[Before]:
        project, wanted = action.project, self._wanted(action.project)
        shares = Shares(self.overlap_percent, self.overlap_people, self.blind_percent)
        assignment = _create(action, dict(self.people), shares)
        rows = _locked(ids, wanted, "planned", "blind", "vacant")
        holders, barred = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for part in _parts([pk for pk, planned, *_ in rows if planned]):
            for pair, user, kind, status in (
                touching().filter(pair__in=part).values_list("pair", "user", "kind", "status")
            ):
                (holders if kind == Kind.PLANNED and status != Status.SKIPPED else barred)[pair].append(user)
        opened = [
            Opened(pk, planned, blind, vacant, holders[pk], barred[pk])
            for pk, planned, blind, vacant, *_ in rows
            if planned
        ]
        hands = deal([pk for pk, planned, *_ in rows if not planned], opened, shares, self._quotas(project))
        lane = assignment.pk if self.people else OPEN_LANE
        _write(
            {pk: (assignment.pk, lane, listed(hand.reserved), hand.people, hand.blind) for pk, hand in hands.items()}
        )
        return [[row[0], *row[4:]] for row in rows]

    def revert(self, action: Action, before: Sequence[Before]) -> int:
        return _take_back(action, before)


@dataclass(frozen=True)
class Pilot(Deed):
    """Everyone does the same pairs, blind. They are drawn at random from those that no one has opened."""

    people: list[int]
    size: int
    #: Hand out no other pairs until a manager opens them.
    hold: bool

    title = "Start a pilot"
    done = "Started a pilot of {}"
    kept = "the batch has been removed"
    at_once = step = 1000

    def among(self, project: Project, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        if len(self.people) < 2:
            raise Refused("A pilot measures agreement, so it takes two or more people.")
        free = pairs.filter(state=State.OPEN, planned=0, batch__paused=False, assignment__pilot=None)
        ids = list(free.order_by("dealt", "draw").values_list("pk", flat=True)[: self.size])
        if len(ids) < self.size:
            raise Refused(
                f"Only {counted(len(ids))} here {pluralize(len(ids), 'is,are')} unopened, not paused and in no pilot, "
                f"and the pilot needs {self.size:,}."
            )
        return Pair.objects.filter(pk__in=ids)

    def forecast(self, project: Project, pairs: QuerySet[Pair]) -> Forecast:
        self.among(project, pairs)
        sentences = [f"{names_of(self.people)} will each do the same {counted(self.size)}, blind."]
        return Forecast(self.size, sentences + ["No other pair is handed out until you open the rest."] * self.hold)

    def apply(self, action: Action, ids: Sequence[int]) -> list[Before]:
        # This locks the project, so that two pilots cannot get one number.
        project = Project.objects.select_for_update(no_key=True).get(pk=action.project_id)
        number = project.assignments.aggregate(last=Max("pilot", default=0))["last"] + 1
        assignment = _create(action, dict.fromkeys(self.people), Shares(100, len(self.people), 100), number)
        rows = _locked(ids, Q(state=State.OPEN, planned=0))
        _write({row[0]: (assignment.pk, assignment.pk, "", len(self.people), True) for row in rows})
        if self.hold:
            Project.objects.filter(pk=project.pk).update(piloting=True)
        return [[*row] for row in rows]

    def revert(self, action: Action, before: Sequence[Before]) -> int:
        count = _take_back(action, before)
        others = action.project.actions.filter(kind=action.kind, undone=None, terms__hold=True).exclude(pk=action.pk)
        if self.hold and not Pair.objects.filter(assignment__action__in=others, state=State.OPEN).exists():
            Project.objects.filter(pk=action.project_id).update(piloting=False)
        return count


def _holding() -> QuerySet[Annotation]:
    return Annotation.objects.filter(kind=Kind.PLANNED, status__in=(Status.DRAFT, Status.SUBMITTED))


def _create(action: Action, quotas: Mapping[int, int | None], shares: Shares, pilot: int | None = None) -> Assignment:
    name = f"Pilot {pilot}" if pilot else action.scope
    action.assignment = assignment = action.project.assignments.create(name=name, pilot=pilot, **shares._asdict())
    action.save(update_fields=["assignment"])
    Share.objects.bulk_create(Share(assignment=assignment, user_id=user, quota=quota) for user, quota in quotas.items())
    return assignment


def _parts(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _IDS_A_QUERY] for start in range(0, len(ids), _IDS_A_QUERY))


def _locked(ids: Sequence[int], wanted: Q, *fields: str) -> list[tuple[Any, ...]]:
    """Each pair's id, those fields and its terms."""
    pairs = Pair.objects.select_for_update().filter(wanted).order_by("pk")
    return [
        row for part in _parts(sorted(ids)) for row in pairs.filter(pk__in=part).values_list("pk", *fields, *_TERMS)
    ]


def _write(terms: Mapping[int, tuple[Any, ...]]) -> None:
    alike = defaultdict(list)
    for pk, values in terms.items():
        alike[values].append(pk)
    for values, ids in alike.items():
        for part in _parts(ids):
            Pair.objects.filter(pk__in=part).update(**dict(zip(_TERMS, values, strict=True)))


def _take_back(action: Action, before: Sequence[Before]) -> int:
    """Each pair that is still the assignment's gets its earlier terms, unless those have been undone too."""
    if action.assignment is None:
        return 0
    standing = {None, *action.project.assignments.values_list("pk", flat=True)}
    earlier = {pk: tuple(terms) for pk, *terms in before if terms[0] in standing}
    pairs = action.assignment.pairs.select_for_update().order_by("pk").values_list("pk", "position", "replaces")
    none = tuple(_TERMS.values())
    # A pair whose text was fixed has handed its terms on.
    _write({pk: earlier.get(pk) or earlier.get(replaces, none) for pk, _, replaces in pairs})
    action.assignment.delete()
    action.assignment = None
    return sum(position is not None for _, position, _ in pairs)
