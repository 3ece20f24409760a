"""How people's independent work on one pair compares. A project's agreement is the sum of these rows."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import Any, NamedTuple

import ists.pairs
from annotate.projects.models import Pair, joined
from annotate.review.models import Annotation, least_blind
from annotate.review.work import Work
from ists.chunks import spans
from ists.links import Link
from ists.metric import tally
from ists.scheme import Scheme

Row = dict[str, Any]


class Judgement(NamedTuple):
    user: int
    condition: str
    work: ists.pairs.Pair


def compare(pair: Pair, annotations: Iterable[Annotation], scheme: Scheme) -> tuple[list[Row], list[Row]]:
    """The fields of the pair's `Comparison` rows, and of its `SharedLink` rows."""
    judgements = [
        Judgement(each.user_id, each.condition, _applied(Work.of(each.independent, scheme), pair))
        for each in sorted(annotations, key=lambda annotation: annotation.user_id)
        if each.independent
    ]
    owner = {"project_id": pair.project_id, "pair_id": pair.pk}
    comparisons = [owner | _comparison(first, second, scheme) for first, second in combinations(judgements, 2)]
    return comparisons, [owner | row for row in _shared_links(judgements, scheme)]


def _applied(work: Work, pair: Pair) -> ists.pairs.Pair:
    return ists.pairs.Pair(pair.key, tuple(pair.tokens1), tuple(pair.tokens2), work.chunks1, work.chunks2, work.links)


def _comparison(first: Judgement, second: Judgement, scheme: Scheme) -> Row:
    ones, others = _chunks(first.work), _chunks(second.work)
    return {
        "first_id": first.user,
        "second_id": second.user,
        "condition": least_blind([first.condition, second.condition]),
        "chunks": len(ones) + len(others),
        "chunks_shared": 2 * len(ones & others),
        **tally(first.work, second.work.links or (), scheme)._asdict(),
    }


def _chunks(work: ists.pairs.Pair) -> set[tuple[int, range]]:
    sentences = (work.chunks1, work.tokens1), (work.chunks2, work.tokens2)
    return {
        (side, span) for side, (starts, tokens) in enumerate(sentences) for span in spans(starts or (), len(tokens))
    }


def _shared_links(judgements: Iterable[Judgement], scheme: Scheme) -> list[Row]:
    by_sides: dict[object, list[tuple[str, Link]]] = defaultdict(list)
    for _, condition, work in judgements:
        for link in work.links or ():
            if link.counts_in(scheme):
                by_sides[link.sides].append((condition, link))
    return [
        {
            "condition": least_blind(condition for condition, _ in made),
            "types": joined([link.type for _, link in made]),
            "scores": " ".join(sorted(f"{link.score:g}" for _, link in made if link.score is not None)),
        }
        for made in by_sides.values()
        if len(made) > 1
    ]
