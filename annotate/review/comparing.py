"""Keeps each pair's comparisons, from which agreement between people is summed."""

from itertools import combinations

from annotate.projects.models import Pair
from annotate.review.models import Comparison, Kind, Origin, SharedLink, Status
from annotate.review.settling import any_assisted
from ists.metric import tally


def compare(pair: Pair) -> None:
    """Compare the pair's submitted annotations two by two.

    Adjudication shows people the answer, so what they submit after it says nothing of their agreement.
    """
    if pair.golds.filter(origin=Origin.ADJUDICATED).exists():
        return
    pair.comparisons.all().delete()
    submitted = pair.annotations.filter(status=Status.SUBMITTED).exclude(kind=Kind.PRACTICE)
    for first, second in combinations(submitted.select_related("latest").order_by("user_id"), 2):
        assert first.latest and second.latest
        others = second.latest.ists_links()
        comparison = Comparison.objects.create(
            project_id=pair.project_id,
            pair=pair,
            first_id=first.user_id,
            second_id=second.user_id,
            assisted=any_assisted([first, second]),
            **tally(first.latest.applied_to(pair), others)._asdict(),
        )
        by_sides = {link.sides: link for link in others if link.aligned}
        SharedLink.objects.bulk_create(
            SharedLink(
                comparison=comparison,
                first_type=link.type,
                second_type=other.type,
                first_score=link.score or 0,
                second_score=other.score or 0,
            )
            for link in first.latest.ists_links()
            if (other := by_sides.get(link.sides))
        )
