"""Derives a pair's gold, state and vacancy from its annotations.

Every change to a pair's work happens inside `locked(pair)` and ends with `settle(pair)`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from annotate.projects.models import Pair, State
from annotate.review.models import Annotation, Gold, Kind, Origin, Status
from annotate.review.work import Work
from ists.links import Link, meanings

#: States that only a manager's action changes.
WITHDRAWN = (State.EXCLUDED, State.REPLACED)

_CHANGING = ("position", "planned", "blind", "state", "vacant", "flagged", "link_types")


@contextmanager
def locked(pair: Pair) -> Iterator[None]:
    """A transaction in which `pair` is fresh and no one else changes it or its annotations."""
    with transaction.atomic():
        fresh = Pair.objects.select_for_update().values_list(*_CHANGING).get(pk=pair.pk)
        for name, value in zip(_CHANGING, fresh, strict=True):
            setattr(pair, name, value)
        yield


def current_gold(pair: Pair) -> Gold | None:
    return next(iter(Gold.objects.filter(pair=pair, current=True)), None)


def reopen(pair: Pair) -> None:
    Gold.objects.filter(pair=pair, current=True).update(current=False)


def settle(pair: Pair) -> None:
    annotations = list(Annotation.objects.filter(pair=pair).select_related("latest").order_by("pk"))
    placed = [annotation for annotation in annotations if annotation.holds_place]
    full = len(placed) >= max(pair.planned, 1)
    gold = None
    if pair.state not in WITHDRAWN:
        all_in = full and all(annotation.status == Status.SUBMITTED for annotation in placed)
        gold = current_gold(pair) or (_gold_if_agreed(pair, placed) if all_in else None)
        pair.state = State.GOLD if gold else State.DISPUTED if all_in else State.OPEN
    pair.vacant = pair.state == State.OPEN and not full
    pair.flagged = any(annotation.flagged for annotation in annotations)
    known = [gold] if gold else [annotation.latest for annotation in independent(annotations)]
    pair.link_types = link_types(link for alignment in known if alignment for link in alignment.ists_links())
    pair.save(update_fields=_CHANGING)
    for annotation in annotations:
        _mark_difference(annotation, gold)


def _gold_if_agreed(pair: Pair, submitted: Sequence[Annotation]) -> Gold | None:
    works = [Work.of(annotation.latest) for annotation in submitted if annotation.latest]
    if len({meanings(work.links) for work in works}) > 1:
        return None
    origin = Origin.SOLE if len(works) == 1 else Origin.AGREED
    return Gold.objects.create(pair=pair, origin=origin, assisted=any_assisted(submitted), **works[0].fields())


def _mark_difference(annotation: Annotation, gold: Gold | None) -> None:
    work = annotation.latest if annotation.status == Status.SUBMITTED else None
    differs = gold is not None and work is not None and meanings(work.ists_links()) != meanings(gold.ists_links())
    if differs != annotation.differs_from_gold:
        Annotation.objects.filter(pk=annotation.pk).update(differs_from_gold=differs)


def link_types(links: Iterable[Link]) -> str:
    return " ".join(sorted({tag for link in links for tag in link.tags}))


def independent(annotations: Iterable[Annotation]) -> list[Annotation]:
    """Those that are someone's finished judgement: a draft may only echo its suggestion, and practice is practice."""
    return [each for each in annotations if each.status == Status.SUBMITTED and each.kind != Kind.PRACTICE]


def any_assisted(annotations: Sequence[Annotation]) -> bool:
    return any(annotation.suggestion_id and annotation.kind != Kind.PRACTICE for annotation in annotations)
