"""Weigh the candidates by α · Sim, let the ILP choose (Tekumalla and Sharmistha, section 2.1), and give reasons."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from aligner.ilp import Candidate, choose_links, tokens_of
from aligner.imatch.candidates import Candidates
from aligner.imatch.features import Comparison
from aligner.imatch.forests import Described
from aligner.labels import CREDIT
from aligner.lexical import Matrix
from aligner.rules.rule import consequent
from ists.suggestions import Evidence
from knowledge.edges import RELATIONS, Edge
from knowledge.sources import PPDB, SOURCES, WORDNET

#: No more than this many of a pair's candidates reach the ILP.
_MAX_CANDIDATES = 2000

_MAX_EVIDENCE = 3
_CLOSE_VECTORS = 0.6
#: The feature, relation and source of what is known of two words, the most telling first.
_REASONS = {
    "antonym": ("F3", "Antonym", WORDNET),
    "synonym": ("F2", "Synonym", WORDNET),
    "hyponym": ("F4", "IsA", WORDNET),
    "hypernym": ("F4", "IsA", WORDNET),
    "related": ("F2", "SimilarTo", WORDNET),
}


class Found(NamedTuple):
    """A decoded link that has no label yet. `similarity` is the raw probability that its sides are right."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    similarity: float
    described: Described


class Decoded(NamedTuple):
    """`nothing_missed` is the raw probability that the chunks left over have no link."""

    comparison: Comparison
    links: list[Found]
    nothing_missed: float


class Weighting(NamedTuple):
    """A candidate weighs α(S1, S2) · (Sim − `threshold`), where α is `alpha` to the power of its chunks past two."""

    alpha: float
    threshold: float


#: The settings that training tries. It starts from the first.
GRID = tuple(
    Weighting(alpha, threshold)
    for alpha in (1.0, 1.25, 0.8, 1.6, 0.6, 2.0)
    for threshold in (0.3, 0.25, 0.35, 0.2, 0.4, 0.15, 0.5, 0.6)
)


def match(candidates: Candidates, similarity: Matrix, weighting: Weighting) -> list[int]:
    """The numbers of the chosen candidates, in the order of sentence 1."""
    extra = candidates.column("extra_chunks1") + candidates.column("extra_chunks2")
    weights = weighting.alpha**extra * (similarity - weighting.threshold)
    best = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights > 0), _MAX_CANDIDATES)]
    numbers = {Candidate(*candidates.sides(number), float(weights[number])): number for number in best.tolist()}
    return [numbers[link] for link in choose_links(numbers)]


def found(comparison: Comparison, candidates: Candidates, number: int, similarity: float) -> Found:
    chunks1, chunks2 = candidates.sides(number)
    source, target = tokens_of(comparison.pair.spans1, chunks1), tokens_of(comparison.pair.spans2, chunks2)
    described = Described(candidates.inputs[number].copy(), comparison.ngrams(source, target))
    return Found(source, target, similarity, described)


def best_label(probabilities: Matrix) -> int:
    """The label with the greatest expected Type+Score credit."""
    return int((probabilities @ CREDIT).argmax())


def explain(comparison: Comparison, source: Sequence[int], target: Sequence[int]) -> tuple[Evidence, ...]:
    """The reasons for a link between these tokens."""
    return tuple(islice(dict.fromkeys(_reasons(comparison, source, target)), _MAX_EVIDENCE))


def _reasons(comparison: Comparison, source: Sequence[int], target: Sequence[int]) -> Iterator[Evidence]:
    first, second = comparison.first, comparison.second
    shared = {first.terms[i] for i in source} & {second.terms[j] for j in target} - {""}
    if shared:
        words = {first.terms[i]: comparison.pair.tokens1[i] for i in source if first.terms[i] in shared}
        yield Evidence("F1", f"both have {', '.join(words.values())}")
    for i, j in product(source, target):
        one, two = first.terms[i], second.terms[j]
        if not one or not two or one in shared or two in shared:
            continue
        written = comparison.pair.tokens1[i], comparison.pair.tokens2[j]
        if known := next((name for name in _REASONS if comparison.relations[name][i, j] > 0), None):
            (feature, relation, resource), forward = _REASONS[known], known != "hypernym"
            (start, end), terms = (written, (one, two)) if forward else (written[::-1], (two, one))
            claim = Edge.of(terms[0], relation, terms[1], resource).claim
            text, implies = f"{start} {RELATIONS[relation].phrase} {end}", consequent(relation, forward=forward)
            yield Evidence(feature, text, SOURCES[resource].name, (claim,), implies=implies)
        elif comparison.relations["ppdb"][i, j] > 0:
            yield Evidence("F9", "{} is a paraphrase of {}".format(*written), SOURCES[PPDB].name)
        elif first.vectors[i] @ second.vectors[j] >= _CLOSE_VECTORS:
            yield Evidence("F10", "{} is used much like {}".format(*written))
