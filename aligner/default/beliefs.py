"""Run the network on pairs, and turn its scores into probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from aligner.default.features import batch, example, swapped_features
from aligner.default.network import Network
from aligner.labels import MIRRORED
from aligner.lexical import Matrix
from ists.pairs import Pair

#: An encoder of up to this many layers has time to read both orders of a pair, whose beliefs are averaged.
_TWICE_UP_TO = 6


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
    examples = [example(pair, cells, network.encoder) for pair, cells in zip(pairs, features, strict=True)]
    beliefs = {}
    for places, words in network.encoder.passes([one.pieces for one in examples]):
        scores = network(words, batch([examples[place] for place in places]))
        fields = (
            scores.linked[..., -1].sigmoid(),
            scores.share.sigmoid(),
            scores.labels.exp(),
            scores.modifiers.sigmoid(),
        )
        arrays = [field.cpu().numpy() for field in fields]
        for row, place in enumerate(places):
            n, m, _ = features[place].shape
            beliefs[place] = Beliefs(*(array[row, :n, :m] for array in arrays))
    return [beliefs[place] for place in range(len(pairs))]
