"""Pairs as the network reads them, and the gold that it learns from. A cell is one chunk against another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from aligner.default.labels import LABELS, label_of
from aligner.device import device
from aligner.encoder import Encoder, Pieces
from aligner.lexical import Matrix, membership, normalise
from ists.links import MODIFIERS
from ists.metric import PUNCTUATION
from ists.pairs import Pair


@dataclass(frozen=True, slots=True)
class Example:
    """One order of one pair, with n and m chunks. Words are numbered through both sentences."""

    pieces: Pieces
    members1: Matrix  # (n, words): 1 at a chunk's words
    members2: Matrix  # (m, words)
    spelt_alike: Matrix  # (words, words)
    features: Matrix  # (n, m, features)


class Batch(NamedTuple):
    """Examples stacked and padded with zeros."""

    members1: Tensor
    members2: Tensor
    spelt_alike: Tensor
    features: Tensor


class Gold(NamedTuple):
    """What the gold links say of each cell. Links join tokens, so a cell can be linked in part."""

    linked: Matrix  # (n, m): the share of its token pairs that are in a link
    weight: Matrix  # (n, m): what those weigh in the metric
    full_weight: Matrix  # (n, m): what it would weigh as a link of its own
    labels: Matrix  # (n, m, LABELS)
    modifiers: Matrix  # (n, m, MODIFIERS)


def example(pair: Pair, features: Matrix, encoder: Encoder) -> Example:
    middle = len(pair.tokens1)
    forms = [normalise(token) for token in (*pair.tokens1, *pair.tokens2)]
    numbers = np.array([forms.index(form) for form in forms])
    alike = numbers[:, None] == numbers[None, :]
    spans2 = [range(span.start + middle, span.stop + middle) for span in pair.spans2]
    marks = np.concatenate([alike[:middle, middle:].any(axis=1), alike[middle:, :middle].any(axis=1)]).astype(int)
    marks[[span.start for span in (*pair.spans1, *spans2)]] += 2
    marks[middle:] += 4
    members1, members2 = membership(pair.spans1, len(forms)), membership(spans2, len(forms))
    return Example(encoder.pieces(pair, marks.tolist()), members1, members2, alike.astype(np.float32), features)


def batch(examples: Sequence[Example]) -> Batch:
    return Batch(*(stack([getattr(example, name) for example in examples]) for name in Batch._fields))


def stack(arrays: Sequence[NDArray[Any]]) -> Tensor:
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), dtype=np.float32)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked).to(device())


def sizes(pair: Pair) -> tuple[Matrix, Matrix]:
    """How many of each chunk's tokens the metric counts, or 1 for a chunk of punctuation."""
    return _counted(pair.tokens1, pair.spans1).sum(axis=1), _counted(pair.tokens2, pair.spans2).sum(axis=1)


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


def _counted(tokens: Sequence[str], spans: Sequence[range]) -> Matrix:
    return membership([[i for i in span if tokens[i] not in PUNCTUATION] or span[:1] for span in spans], len(tokens))
