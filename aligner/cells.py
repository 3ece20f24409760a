"""What gold links say of each cell. A cell is one chunk against another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.labels import LABELS, label_of
from aligner.lexical import Matrix, membership
from ists.links import MODIFIERS
from ists.metric import PUNCTUATION
from ists.pairs import Pair


class Gold(NamedTuple):
    """What the gold links say of each cell. Links join tokens, so a cell can be linked in part."""

    linked: Matrix  # (n, m): the share of its token pairs that are in a link
    weight: Matrix  # (n, m): what those weigh in the metric
    full_weight: Matrix  # (n, m): what it would weigh as a link of its own
    labels: Matrix  # (n, m, LABELS)
    modifiers: Matrix  # (n, m, MODIFIERS)


def sizes(pair: Pair) -> tuple[Matrix, Matrix]:
    """How many of each chunk's tokens the metric counts, or 1 for a chunk of punctuation."""
    return _sizes(pair.tokens1, pair.spans1), _sizes(pair.tokens2, pair.spans2)


def gold(pair: Pair) -> Gold:
    shape = len(pair.tokens1), len(pair.tokens2)
    labels = np.zeros((*shape, len(LABELS)), dtype=np.float32)
    modifiers = np.zeros((*shape, len(MODIFIERS)), dtype=np.float32)
    for link in pair.links or ():
        if link.aligned and (label := label_of(link)) is not None:
            cells = np.ix_(link.source, link.target)
            labels[cells] = np.arange(len(LABELS)) == label
            modifiers[cells] = [modifier in link.modifiers for modifier in MODIFIERS]
    counted1, counted2 = _counted(pair.tokens1, pair.spans1), _counted(pair.tokens2, pair.spans2)
    linked = labels.sum(axis=2) * np.outer(counted1.sum(axis=0), counted2.sum(axis=0))
    weights = linked / np.maximum(linked.sum(axis=1, keepdims=True), linked.sum(axis=0, keepdims=True)).clip(min=1)

    def by_cell(values: Matrix) -> Matrix:
        total: Matrix = counted2 @ np.tensordot(counted1, values, axes=1)
        return total

    count = by_cell(linked[:, :, None])
    size1, size2 = sizes(pair)
    return Gold(
        count[:, :, 0] / np.outer(size1, size2),
        by_cell(weights[:, :, None])[:, :, 0],
        np.minimum.outer(size1, size2),
        by_cell(labels * linked[:, :, None]) / count.clip(min=1),
        by_cell(modifiers * linked[:, :, None]) / count.clip(min=1),
    )


def _sizes(tokens: Sequence[str], spans: Sequence[range]) -> Matrix:
    counts = [token not in PUNCTUATION for token in tokens]
    return np.array([sum(counts[span.start : span.stop]) or 1 for span in spans], dtype=np.float32)


def _counted(tokens: Sequence[str], spans: Sequence[range]) -> Matrix:
    return membership([[i for i in span if tokens[i] not in PUNCTUATION] or span[:1] for span in spans], len(tokens))
