"""Derives all that is stored about a pair for speed: its state, its annotations' outcomes, and its comparisons.

Every change to a pair's work happens inside `locked(pair)` and ends with `settle(pair)`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotate.projects.models import Pair, State, joined, unlisted
from annotate.review.acceptance import Acceptance, acceptance
from annotate.review.agreement import compare
from annotate.review.models import Annotation, Comparison, Gold, Origin, SharedLink, Status, least_blind
from annotate.review.work import Work
from annotate.statements import prepared, update_row
from ists.scheme import Scheme

#: States that only a manager's action changes.
WITHDRAWN = (State.EXCLUDED, State.REPLACED)
#: Gold that follows from the annotations, and that no person decided on.
UNDECIDED = (Origin.SOLE, Origin.AGREED)


class Standing(NamedTuple):
    """A pair's derived fields."""

    state: str
    vacant: bool
    flagged: bool
    revised: bool
    ahead: bool
    link_types: str


_CHANGING = (
    *("position", "lane", "reserved", "planned", "blind", "wholly_blind", "excluded", "reviewed"),
    *Standing._fields,
)


@prepared
def _lock(*, pair: int) -> QuerySet[Pair, tuple[Any, ...]]:
    return Pair.objects.select_for_update().filter(pk=pair).values_list(*_CHANGING)


@prepared
def _gold(*, pair: int) -> QuerySet[Gold]:
    return Gold.objects.filter(pair=pair, current=True)


@prepared
def _annotations(*, pair: int) -> QuerySet[Annotation]:
    return Annotation.objects.filter(pair=pair).select_related("latest", "suggestion").order_by("pk")


@contextmanager
def locked(pair: Pair) -> Iterator[None]:
    """A transaction in which `pair` is fresh and no one else changes it or its annotations."""
    with transaction.atomic():
        if not (fresh := _lock(pair=pair.pk)):
            raise Pair.DoesNotExist
        for name, value in zip(_CHANGING, fresh[0], strict=True):
            setattr(pair, name, value)
        yield


def current_gold(pair: Pair) -> Gold | None:
    return next(iter(_gold(pair=pair.pk)), None)


def reopen(pair: Pair, *, overruling: bool = False) -> None:
    """Turn the pair's gold into history. Gold that a person settled goes only when someone is `overruling` it."""
    golds = Gold.objects.filter(pair=pair, current=True)
    (golds if overruling else golds.filter(origin__in=UNDECIDED)).update(current=False)
    if overruling:
        pair.reviewed = None


def annotations_of(pair: Pair) -> list[Annotation]:
    annotations = _annotations(pair=pair.pk)
    for annotation in annotations:
        annotation.pair = pair
    return annotations


def settle(pair: Pair, annotations: Sequence[Annotation] = ()) -> None:
    """Make gold of work that agrees, and store the pair with all that follows from its work.

    A caller that has read `annotations_of(pair)` under the lock, and kept them up to date, may pass them.
    """
    annotations = annotations or annotations_of(pair)
    gold, scheme = current_gold(pair), pair.project.scheme
    derived = standing(pair, annotations, Work.of(gold, scheme) if gold else None)
    if derived.state == State.DISPUTED and (gold := _gold_if_agreed(pair, annotations)):
        derived = standing(pair, annotations, Work.of(gold, scheme))
    for name, value in derived._asdict().items():
        setattr(pair, name, value)
    if pair.reserved and not _enough_reserved(pair, annotations):
        pair.reserved = ""
    update_row(pair, {name: getattr(pair, name) for name in _CHANGING})

    settled = Work.of(gold, scheme) if gold and pair.state == State.GOLD else None
    for annotation in annotations:
        fields = outcome(annotation, settled, scheme)
        if any(getattr(annotation, name) != value for name, value in fields.items()):
            update_row(annotation, fields)
    if sum(annotation.independent_id is not None for annotation in annotations) > 1:
        _store_comparisons(pair, annotations)


def _enough_reserved(pair: Pair, annotations: Sequence[Annotation]) -> bool:
    """Whether the people that it is reserved for can still fill its places, as they cannot after a skip."""
    placed = {each.user_id for each in annotations if each.holds_place}
    skipped = {each.user_id for each in annotations if each.status == Status.SKIPPED}
    return len(placed | (unlisted(pair.reserved) - skipped)) >= pair.planned


def standing(pair: Pair, annotations: Sequence[Annotation], gold: Work | None) -> Standing:
    placed = [annotation for annotation in annotations if annotation.holds_place]
    full = len(placed) >= max(pair.planned, 1)
    if pair.position is None or pair.excluded:
        state, gold = State.REPLACED if pair.position is None else State.EXCLUDED, None
    elif gold:
        state = State.GOLD
    else:
        state = State.DISPUTED if full and all(each.status == Status.SUBMITTED for each in placed) else State.OPEN
    revisions = [each.latest for each in annotations if each.counts_as_work and each.latest]
    unreviewed = [each for each in revisions if pair.reviewed is not None and each.pk > pair.reviewed]
    links = gold.links if gold else [link for each in revisions for link in each.ists_links(pair.project.scheme)]
    return Standing(
        state=state.value,
        vacant=state == State.OPEN and not full,
        flagged=any(annotation.flagged for annotation in annotations),
        revised=gold is not None and not all(gold.agrees_with(Work.of(each, gold.scheme)) for each in unreviewed),
        ahead=state == State.OPEN and bool(annotations) and all(annotation.unseen for annotation in annotations),
        link_types=joined({tag for link in links for tag in link.tags}),
    )


def outcome(annotation: Annotation, gold: Work | None, scheme: Scheme) -> dict[str, Any]:
    """An annotation's derived fields."""
    work = Work.of(annotation.latest, scheme) if annotation.latest and annotation.status == Status.SUBMITTED else None
    taken = acceptance(work, Work.of(annotation.suggestion, scheme)) if work and annotation.suggestion else Acceptance()
    return {"differs_from_gold": bool(work and gold and not work.agrees_with(gold)), **taken._asdict()}


def _gold_if_agreed(pair: Pair, annotations: Sequence[Annotation]) -> Gold | None:
    placed = [annotation for annotation in annotations if annotation.holds_place]
    first, *others = (Work.of(annotation.latest, pair.project.scheme) for annotation in placed if annotation.latest)
    if not all(map(first.agrees_with, others)):
        return None
    condition = least_blind(annotation.condition for annotation in placed)
    origin = Origin.AGREED if others else Origin.SOLE
    return Gold.objects.create(pair=pair, origin=origin, condition=condition, **first.fields())


def _store_comparisons(pair: Pair, annotations: Sequence[Annotation]) -> None:
    for annotation in annotations:
        if annotation.independent_id == annotation.latest_id:
            annotation.independent = annotation.latest  # Spares a query.
    comparisons, shared = compare(pair, annotations, pair.project.scheme)
    pair.comparisons.all().delete()
    pair.shared_links.all().delete()
    Comparison.objects.bulk_create(Comparison(**row) for row in comparisons)
    SharedLink.objects.bulk_create(SharedLink(**row) for row in shared)
