"""Run the network on pairs, and turn its scores into probabilities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import layer_norm

from aligner.batches import runs
from aligner.default.features import batch, example, pieces, swapped_features
from aligner.default.network import Network
from aligner.labels import MIRRORED
from aligner.lexical import Matrix
from ists.pairs import Pair

#: An encoder of up to this many layers has time to read both orders of a pair, whose beliefs are averaged.
_TWICE_UP_TO = 6
#: Pairs are scored together up to about this many cells.
_CELLS_AT_ONCE = 512


class Beliefs(NamedTuple):
    """One pair's `Scores` as probabilities, each (n, m, …)."""

    linked: Matrix
    share: Matrix
    labels: Matrix
    modifiers: Matrix

    def swapped(self) -> "Beliefs":
        labels = self.labels.swapaxes(0, 1)[:, :, MIRRORED]
        return Beliefs(self.linked.T, self.share.T, labels, self.modifiers.swapaxes(0, 1))


def believe(network: Network, pairs: Sequence[Pair], features: Sequence[Matrix]) -> list[Beliefs]:
    read = _one_order if network.encoder.depth > _TWICE_UP_TO else in_both_orders
    return read(network, pairs, features)


def averaged(*opinions: Beliefs) -> Beliefs:
    return Beliefs(*(np.mean(fields, axis=0) for fields in zip(*opinions, strict=True)))


def in_both_orders(network: Network, pairs: Sequence[Pair], features: Sequence[Matrix]) -> list[Beliefs]:
    swapped = [pair.swapped() for pair in pairs]
    both = _one_order(network, [*pairs, *swapped], [*features, *map(swapped_features, features)])
    return [averaged(one, other.swapped()) for one, other in zip(both[: len(pairs)], both[len(pairs) :], strict=True)]


@torch.inference_mode()
def _one_order(network: Network, pairs: Sequence[Pair], features: Sequence[Matrix]) -> list[Beliefs]:
    words = network.encoder.read([pieces(pair, network.encoder) for pair in pairs])
    return from_words(network, words, pairs, features)


def from_words(
    network: Network, words: Sequence[Tensor], pairs: Sequence[Pair], features: Sequence[Matrix]
) -> list[Beliefs]:
    """The beliefs about chunked pairs that the encoder has already read."""
    beliefs = {place: believed for place, believed, _ in _scored(network, words, pairs, features)}
    return [beliefs[place] for place in range(len(pairs))]


def with_cells(
    network: Network, words: Sequence[Tensor], pairs: Sequence[Pair], features: Sequence[Matrix], *, as_given: bool
) -> list[tuple[Beliefs, Tensor]]:
    """The same with each pair's cell vectors (n, m, width). `as_given` makes the beliefs those of `believe`."""
    scored = {place: (believed, cells) for place, believed, cells in _scored(network, words, pairs, features)}
    if as_given and network.encoder.depth <= _TWICE_UP_TO:
        others = _one_order(network, [pair.swapped() for pair in pairs], [*map(swapped_features, features)])
        scored = {place: (averaged(one, others[place].swapped()), cells) for place, (one, cells) in scored.items()}
    return [(scored[k][0], layer_norm(scored[k][1], scored[k][1].shape[2:])) for k in range(len(pairs))]


@torch.inference_mode()
def _scored(
    network: Network, words: Sequence[Tensor], pairs: Sequence[Pair], features: Sequence[Matrix]
) -> Iterator[tuple[int, Beliefs, Tensor]]:
    for places in runs(range(len(pairs)), lambda place: max(features[place].shape[:2]) ** 2, _CELLS_AT_ONCE):
        scores = network([words[k] for k in places], batch([example(pairs[k], features[k]) for k in places]))
        fields = (
            scores.linked[..., -1].sigmoid(),
            scores.share.sigmoid(),
            scores.labels.exp(),
            scores.modifiers.sigmoid(),
        )
        arrays = [field.cpu().numpy() for field in fields]
        for row, place in enumerate(places):
            n, m, _ = features[place].shape
            yield place, Beliefs(*(array[row, :n, :m] for array in arrays)), scores.cells[row, :n, :m]
