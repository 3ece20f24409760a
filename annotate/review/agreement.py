"""Keeps each pair's comparisons, from which agreement between people is summed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from annotate.projects.models import Pair
from annotate.review.models import Annotation, Comparison, Origin, SharedLink
from annotate.review.state import any_assisted, independent
from ists.links import Link
from ists.metric import tally


def compare(pair: Pair) -> None:
    """Adjudication shows people the answer, so what they submit after it says nothing of their agreement."""
    if pair.golds.filter(origin=Origin.ADJUDICATED).exists():
        return
    annotations = independent(pair.annotations.select_related("latest").order_by("user_id"))
    comparisons, shared = comparisons_of(pair, annotations)
    pair.comparisons.all().delete()
    pair.shared_links.all().delete()
    Comparison.objects.bulk_create(comparisons)
    SharedLink.objects.bulk_create(shared)


def comparisons_of(pair: Pair, annotations: Sequence[Annotation]) -> tuple[list[Comparison], list[SharedLink]]:
    """Unsaved rows: the annotations compared two by two, and the links that more than one of them has."""
    works = [(annotation, annotation.latest.applied_to(pair)) for annotation in annotations if annotation.latest]
    comparisons = [
        Comparison(
            project_id=pair.project_id,
            pair=pair,
            first_id=first.user_id,
            second_id=second.user_id,
            assisted=any_assisted([first, second]),
            **tally(one, other.links or ())._asdict(),
        )
        for (first, one), (second, other) in combinations(works, 2)
    ]
    by_sides: dict[object, list[tuple[Annotation, Link]]] = defaultdict(list)
    for annotation, work in works:
        for link in work.links or ():
            if link.aligned:
                by_sides[link.sides].append((annotation, link))
    shared = [
        SharedLink(
            project_id=pair.project_id,
            pair=pair,
            assisted=any_assisted([annotation for annotation, _ in made]),
            types=" ".join(sorted(link.type for _, link in made)),
            scores=" ".join(sorted(f"{link.score:g}" for _, link in made)),
        )
        for made in by_sides.values()
        if len(made) > 1
    ]
    return comparisons, shared
