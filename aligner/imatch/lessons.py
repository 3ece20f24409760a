"""Gold pairs as iMATCH learns from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aligner.default.labels import label_of
from aligner.imatch.candidates import SUBSET_SIZES, find_candidates
from aligner.imatch.features import Comparison, compare
from aligner.imatch.forests import Described
from aligner.imatch.model import found
from aligner.lexical import Matrix
from aligner.options import Options, Progress
from aligner.parsing import parse
from ists.pairs import Pair

_PREPARED_AT_ONCE = 256
#: A pair keeps about this many of its wrong candidates of several chunks, weighted to stand for them all.
_WRONG_KEPT = 24


@dataclass(frozen=True, slots=True)
class Lesson:
    """One pair's candidates with whether each is a gold link, and its gold links with their labels."""

    inputs: Matrix
    is_gold: Matrix
    weights: Matrix
    links: list[Described]
    labels: list[int]


def prepare(pairs: Sequence[Pair], options: Options) -> list[tuple[Lesson, Lesson]]:
    """Each pair as given and with the graph, then swapped and without it, since users' graphs may be empty."""
    generator = np.random.default_rng(abs(options.seed))
    lessons: list[tuple[Lesson, Lesson]] = []
    for start in range(0, len(pairs), _PREPARED_AT_ONCE):
        parsed = parse(pairs[start : start + _PREPARED_AT_ONCE])
        views = zip(compare(parsed, options.graph), compare([each.swapped() for each in parsed], None), strict=True)
        lessons.extend((_lesson(one, generator), _lesson(two, generator)) for one, two in views)
        options.progress(Progress("Computing features", len(lessons), len(pairs)))
    return lessons


def _lesson(comparison: Comparison, generator: np.random.Generator) -> Lesson:
    pair = comparison.pair
    candidates = find_candidates(comparison, max(SUBSET_SIZES))
    gold = {
        (_touched(pair.spans1, link.source), _touched(pair.spans2, link.target)): label
        for link in pair.links or ()
        if link.aligned and (label := label_of(link)) is not None
    }
    labels = {k: gold[sides] for k in range(len(candidates.inputs)) if (sides := candidates.sides(k)) in gold}
    is_gold = np.isin(np.arange(len(candidates.inputs)), list(labels))
    spare = ~is_gold & (candidates.column("extra_chunks1") + candidates.column("extra_chunks2") > 0)
    weights = np.where(spare, max(1, spare.sum() / _WRONG_KEPT), 1).astype(np.float32)
    kept = generator.random(len(weights)) * weights < 1
    links = [found(comparison, candidates, number, 1.0).described for number in labels]
    return Lesson(candidates.inputs[kept], is_gold[kept].astype(np.float32), weights[kept], links, [*labels.values()])


def _touched(spans: Sequence[range], tokens: Sequence[int]) -> tuple[int, ...]:
    return tuple(chunk for chunk, span in enumerate(spans) if any(token in span for token in tokens))
