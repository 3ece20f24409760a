"""Choose the links that are expected to raise the metric most.

To first order, a link raises an F1 figure by its expected credit, averaged over precision and recall, less
half that figure times its own weight. That is a sum over links, so the ILP can maximise it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aligner.default.batches import sizes
from aligner.default.beliefs import Beliefs
from aligner.default.labels import CREDIT
from aligner.ilp import Candidate, choose_links, subsets
from aligner.lexical import Matrix
from ists.pairs import Pair

Sides = tuple[tuple[int, ...], tuple[int, ...]]

#: A cell less likely than this is in no candidate, and a chunk's candidates come from this many of its likeliest cells.
_LEAST, _PARTNERS = 0.1, 4


@dataclass(frozen=True, slots=True)
class Decoding:
    """`label_share` is how much Type+Score counts against Ali, and `cost` is about half the F1 that they reach."""

    label_share: float = 0.5
    cost: float = 0.4
    many_to_many: bool = True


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
