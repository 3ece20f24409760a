"""Train iMATCH: once on most pairs, to choose its settings on the rest, and then on all."""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from aligner.calibration import Calibration, Platt
from aligner.catalog import model_folder, read_config
from aligner.ilp import tokens_of
from aligner.imatch.candidates import SUBSET_SIZES, Candidates, find_candidates
from aligner.imatch.decoding import GRID, Weighting, best_label, found, match
from aligner.imatch.features import Comparison, compare
from aligner.imatch.forests import Described, Forests
from aligner.imatch.model import RESOURCES, Parts
from aligner.imatch.network import Similarity
from aligner.labels import CREDIT, LABELS, label_of
from aligner.lexical import Matrix
from aligner.loop import Schedule, fit
from aligner.options import Options, Progress
from aligner.parsing import parse
from ists import metric
from ists.links import Link, meanings
from ists.pairs import Pair

_PREPARED_AT_ONCE = 256
#: A pair keeps about this many of its wrong candidates of several chunks, weighted to stand for them all.
_WRONG_KEPT = 24

FROM_SCRATCH = Schedule(epochs=16, batch_size=16, rate=4e-3, weight_decay=0.1)
CONTINUED = Schedule(epochs=8, batch_size=16, rate=1e-3, weight_decay=0.1)
#: A fifth of the pairs is held out, up to the most. Fewer than the least would say too little, so none are.
_LEAST_HELD_OUT, _MOST_HELD_OUT = 20, 500
#: The gain in held-out Ali for which a setting is given up. Less is noise.
_WORTH_A_CHANGE = 0.002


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


def train(pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    start, sources = None, options.graph.sources() if options.graph else set()
    if options.start_from is not None:
        start = Parts.load(model_folder(options.start_from))
        sources |= set(read_config(model_folder(options.start_from))["sources"])
    pairs = random.Random(options.seed).sample(pairs, len(pairs))
    lessons = prepare(pairs, options)
    parts = _taught(lessons, start, options)
    if (held := min(len(pairs) // 5, _MOST_HELD_OUT)) >= _LEAST_HELD_OUT:
        trial = _tuned(_taught(lessons[held:], start, options), pairs[:held], lessons[:held], options)
        parts = replace(trial, similarity=parts.similarity, forests=parts.forests, retrained=parts.retrained)
    used = sorted(sources & RESOURCES.keys())
    parts.save(folder, sources=used, seed=options.seed, trained_on=dict(options.trained_on))


def search_grid(
    comparisons: Sequence[Comparison], similarity: Callable[[Candidates], Matrix], max_subset: int
) -> dict[Weighting, float]:
    """Ali on gold pairs at each α and threshold of the grid."""
    tallies: dict[Weighting, list[metric.Tally]] = {weighting: [] for weighting in GRID}
    for comparison in comparisons:
        pair, candidates = comparison.pair, find_candidates(comparison, max_subset)
        scores = similarity(candidates)
        for weighting, counted in tallies.items():
            sides = map(candidates.sides, match(candidates, scores, weighting))
            links = [Link(tokens_of(pair.spans1, one), tokens_of(pair.spans2, two), "EQUI", 5) for one, two in sides]
            counted.append(metric.tally(pair, links))
    return {weighting: metric.figures(counted).ali for weighting, counted in tallies.items()}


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


def _taught(views: Sequence[tuple[Lesson, Lesson]], start: Parts | None, options: Options) -> Parts:
    lessons = [lesson for both in views for lesson in both]
    similarity, schedule = (
        (Similarity(), FROM_SCRATCH) if start is None else (copy.deepcopy(start.similarity), CONTINUED)
    )

    def loss(batch: list[Lesson]) -> Tensor:
        inputs, is_gold, weights = (
            torch.from_numpy(np.concatenate([getattr(lesson, name) for lesson in batch]))
            for name in ("inputs", "is_gold", "weights")
        )
        return binary_cross_entropy_with_logits(similarity(inputs), is_gold, weights, reduction="sum") / len(batch)

    schedule = replace(schedule, epochs=options.epochs or schedule.epochs)
    fit(similarity, lessons, loss, schedule, options, stage="Training the similarity")
    forests = Forests.grown(
        [link for lesson in lessons for link in lesson.links],
        [label for lesson in lessons for label in lesson.labels],
        options.seed,
        lambda step, steps: options.progress(Progress("Growing forests", step, steps)),
    )
    if start is None:
        return Parts(similarity, forests)
    # Until held-out pairs say otherwise, the new forests' share grows with what they have seen.
    return replace(start, similarity=similarity, retrained=forests, retrained_share=len(views) / (len(views) + 200))


def _tuned(parts: Parts, pairs: Sequence[Pair], views: Sequence[tuple[Lesson, Lesson]], options: Options) -> Parts:
    """`parts` with the weighting, the forests' shares and the calibration that suit these held-out pairs."""
    options.progress(Progress("Choosing settings", 0, 1))
    comparisons = compare(parse(pairs), options.graph)
    ali = search_grid(comparisons, parts.similarity.probabilities, parts.max_subset)
    if ali[best := max(ali, key=ali.__getitem__)] > ali.get(parts.weighting, 0) + _WORTH_A_CHANGE:
        parts = replace(parts, weighting=best)
    if parts.retrained is not None:
        links, labels = [link for one, _ in views for link in one.links], [k for one, _ in views for k in one.labels]

        def credit(mixed: Parts) -> float:
            return float(CREDIT[[*map(best_label, mixed.label_probabilities(links))], labels].sum())

        parts = max(parts, *(replace(parts, retrained_share=share) for share in (0.5, 0.7, 0.3, 0.9)), key=credit)
    parts = _calibrated(parts, comparisons)
    options.progress(Progress("Choosing settings", 1, 1))
    return parts


def _calibrated(parts: Parts, comparisons: Sequence[Comparison]) -> Parts:
    decoded = [parts.decode(comparison) for comparison in comparisons]
    links = [(each.comparison.pair, link) for each in decoded for link in each.links]
    sides: list[tuple[float, bool]] = []
    labels: list[tuple[float, bool]] = []
    for (pair, link), votes in zip(
        links, parts.label_probabilities([link.described for _, link in links]), strict=True
    ):
        suggested = Link(link.source, link.target, *LABELS[best_label(votes)])
        same_sides = [gold for gold in pair.links or () if gold.sides == suggested.sides]
        sides.append((link.similarity, bool(same_sides)))
        labels.extend((float(votes[best_label(votes)]), gold.meaning == suggested.meaning) for gold in same_sides)
    before = parts.calibration
    raw_pairs = Calibration(before.sides.fitted(sides), before.label.fitted(labels), Platt())
    whole = [
        (suggestion.confidence, meanings(link.link for link in suggestion.links) == meanings(each.pair.links or ()))
        for each, suggestion in zip(comparisons, replace(parts, calibration=raw_pairs).suggest(decoded), strict=True)
    ]
    return replace(parts, calibration=replace(raw_pairs, pair=before.pair.fitted(whole)))
