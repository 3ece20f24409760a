"""From beliefs to links, each with its type, score, runners-up and the probability that it is wholly right.

To first order, a link raises an F1 figure by its expected credit, averaged over precision and recall, less
half that figure times its own weight. That is a sum over links, so the ILP can maximise it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aligner.calibration import Calibration, Platt
from aligner.cells import sizes
from aligner.default.beliefs import Beliefs
from aligner.ilp import Candidate, choose_links, subsets, tokens_of
from aligner.labels import CREDIT, LABELS, runners_up
from aligner.lexical import Matrix
from aligner.rules import Findings, evidence_for
from ists.links import MODIFIERS, Link
from ists.pairs import Pair
from ists.suggestions import Alternative, SuggestedLink, Suggestion

Sides = tuple[tuple[int, ...], tuple[int, ...]]

#: A cell less likely than this is in no candidate, and a chunk's candidates come from this many of its likeliest cells.
_LEAST, _PARTNERS = 0.1, 4

#: How far a network's two probabilities are trusted at first. Each folder's own `Confidence` corrects their product.
CALIBRATION = Calibration(sides=Platt(1.05, -0.47), label=Platt(0.86, -0.49), pair=Platt(0.95, -0.06))


@dataclass(frozen=True, slots=True)
class Decoding:
    """`label_share` is how much Type+Score counts against Ali, and `cost` is about half the F1 that they reach."""

    label_share: float = 0.5
    cost: float = 0.4
    many_to_many: bool = True


class Labelled(NamedTuple):
    """A link with the network's raw probability of its label."""

    link: Link
    probability: float
    alternatives: tuple[Alternative, ...]


def decode(pair: Pair, beliefs: Beliefs, decoding: Decoding) -> list[Sides]:
    size1, size2 = sizes(pair)
    paid = beliefs.linked[:, :, None] * (1 - decoding.label_share + decoding.label_share * beliefs.labels @ CREDIT)
    precision = paid * np.outer(size1, size2)[:, :, None]
    recall = paid * (beliefs.share * np.minimum.outer(size1, size2))[:, :, None]
    candidates = []
    for source, target in set(_candidates(beliefs.linked, _PARTNERS if decoding.many_to_many else 1)):
        cells = np.ix_(source, target)
        smaller, larger = sorted((size1[list(source)].sum(), size2[list(target)].sum()))
        credit = (precision[cells] / larger + recall[cells]).sum(axis=(0, 1)).max() / 2
        candidates.append(Candidate(source, target, float(credit - decoding.cost * smaller)))
    return [(link.source, link.target) for link in choose_links(candidates)]


def label(pair: Pair, beliefs: Beliefs, sides: Sides, chosen: int | None = None) -> Labelled:
    """The label with the greatest expected Type+Score credit over the link's cells, or the `chosen` one of LABELS."""
    cells = np.ix_(*sides)
    weights = (np.outer(*sizes(pair))[cells] * (beliefs.linked[cells] + 1e-6)).ravel()
    weights /= weights.sum()
    labels, modifiers = (
        weights @ each[cells].reshape(len(weights), -1) for each in (beliefs.labels, beliefs.modifiers)
    )
    best = int((labels @ CREDIT).argmax()) if chosen is None else chosen
    link = Link(
        tokens_of(pair.spans1, sides[0]),
        tokens_of(pair.spans2, sides[1]),
        *LABELS[best],
        tuple(name for name, probability in zip(MODIFIERS, modifiers, strict=True) if probability > 0.5),
    )
    probability = labels[best] * np.maximum(modifiers, 1 - modifiers).prod()
    return Labelled(link, float(probability), runners_up(labels, link.type))


def sides_probability(linked: Matrix, sides: Sides) -> float:
    """The raw probability that exactly these chunks make a link: all its cells hold, and no other in their lines."""
    rows, columns = np.zeros((len(linked), 1), dtype=bool), np.zeros(linked.shape[1], dtype=bool)
    rows[list(sides[0])] = columns[list(sides[1])] = True
    return float(linked[rows & columns].min() * (1 - linked[rows ^ columns]).prod())


def decoded(
    pair: Pair, beliefs: Beliefs, findings: Findings, decoding: Decoding, calibration: Calibration = CALIBRATION
) -> Suggestion:
    """Decode a pair's links from the beliefs, and label them."""
    chosen = decode(pair, beliefs, decoding)
    links = [(sides, calibration.sides(sides_probability(beliefs.linked, sides))) for sides in chosen]
    return suggestion(pair, beliefs, links, findings, calibration)


def suggestion(
    pair: Pair, beliefs: Beliefs, links: Sequence[tuple[Sides, float]], findings: Findings, calibration: Calibration
) -> Suggestion:
    """`links` holds each link's sides, with the calibrated probability that they are right."""
    suggested = []
    untouched = beliefs.linked.copy()
    for sides, sides_right in links:
        link, probability, alternatives = label(pair, beliefs, sides)
        evidence = evidence_for(findings, ((i, j) for i in sides[0] for j in sides[1]))
        confidence = sides_right * calibration.label(probability)
        suggested.append(SuggestedLink(link, confidence, alternatives, evidence, sides_right))
        untouched[list(sides[0]), :] = untouched[:, list(sides[1])] = 0
    nothing_missed = float((1 - untouched).prod())
    confidence = calibration.pair(nothing_missed * math.prod(link.confidence for link in suggested))
    starts1, starts2 = (tuple(span.start for span in spans) for spans in (pair.spans1, pair.spans2))
    return Suggestion(starts1, starts2, tuple(suggested), confidence)


def _candidates(linked: Matrix, max_size: int) -> Iterator[Sides]:
    """Each two sets of chunks in which every cell is likely enough."""
    columns = [set(_partners(column)) for column in linked.T]
    for row in linked:
        for target in subsets(_partners(row), max_size):
            for source in subsets(set.intersection(*(columns[j] for j in target)), max_size):
                yield source, target


def _partners(probabilities: Matrix) -> list[int]:
    likely = np.flatnonzero(probabilities >= _LEAST).tolist()
    return sorted(likely, key=lambda chunk: -probabilities[chunk])[:_PARTNERS]
