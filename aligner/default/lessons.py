"""Pairs made ready for training, with people's links or a model's beliefs as their gold, and the loss on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from aligner.cells import Gold, gold, sizes
from aligner.default.beliefs import Beliefs
from aligner.default.features import Example, example, swapped_features
from aligner.default.network import Scores
from aligner.device import stack
from aligner.encoder.adapted import Encoder
from aligner.labels import MIRRORED
from aligner.lexical import Matrix
from aligner.sinkhorn import cross_entropy, with_phi
from ists.pairs import Pair


class Material(NamedTuple):
    """Chunked pairs with their cells' features. With `beliefs`, those stand in for the pairs' links."""

    pairs: Sequence[Pair]
    features: Sequence[Matrix]
    beliefs: Sequence[Beliefs] | None = None


NOTHING = Material((), ())


class Lesson(NamedTuple):
    """A pair in both orders."""

    examples: tuple[Example, Example]
    golds: tuple[Gold, Gold]


def lessons_from(material: Material, encoder: Encoder) -> list[Lesson]:
    lessons = []
    for place, (pair, features) in enumerate(zip(material.pairs, material.features, strict=True)):
        other = pair.swapped()
        if material.beliefs is None:
            golds = gold(pair), gold(other)
        else:
            golds = _as_gold(pair, material.beliefs[place]), _as_gold(other, material.beliefs[place].swapped())
        examples = example(pair, features, encoder), example(other, swapped_features(features), encoder)
        lessons.append(Lesson(examples, golds))
    return lessons


def loss(scores: Scores, golds: Sequence[Gold], *, label_weight: float, agreement: float) -> Tensor:
    """The loss of a batch that holds each pair, and then each pair swapped.

    `agreement` weighs the divergence between what the two orders say of the same cell.
    """
    linked, weight, full_weight, labels, modifiers = (stack(field) for field in zip(*golds, strict=True))
    real = full_weight > 0
    share = (weight / full_weight.clamp(min=1)).clamp(max=1)
    importance = full_weight.sqrt()
    linked_importance = importance * share

    plan = linked / torch.maximum(linked.sum(2, keepdim=True), linked.sum(1, keepdim=True)).clamp(min=1)
    plan = with_phi(plan, (1 - plan.sum(2)) * real[:, :, 0], (1 - plan.sum(1)) * real[:, 0, :])
    total = cross_entropy(scores.log_plan, plan).sum() / 2
    total = total + (importance * _binary(scores.linked, linked[..., None]).mean(3)).sum()
    total = total + (linked * _binary(scores.share, (share / linked.clamp(min=1e-3)).clamp(max=1))).sum() / 2
    total = total - label_weight * (linked_importance * (labels * scores.labels).sum(3)).sum()
    total = total + (linked_importance * _binary(scores.modifiers, modifiers).sum(3)).sum() / 2

    if agreement:
        half = len(golds) // 2
        logits = scores.linked[..., -1]
        two_ways = torch.stack([logsigmoid(logits), logsigmoid(-logits)], dim=3)
        on_links = _divergence(two_ways[:half], two_ways[half:].transpose(1, 2))
        on_labels = _divergence(scores.labels[:half], scores.labels[half:].transpose(1, 2)[..., MIRRORED])
        total = total + agreement * (importance[:half] * on_links + linked_importance[:half] * on_labels).sum()
    return total / (4 * len(golds))


def _as_gold(pair: Pair, beliefs: Beliefs) -> Gold:
    full = np.minimum.outer(*sizes(pair))
    return Gold(beliefs.linked, beliefs.linked * beliefs.share * full, full, beliefs.labels, beliefs.modifiers)


def _binary(logits: Tensor, gold: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, gold.expand_as(logits), reduction="none")


def _divergence(log_p: Tensor, log_q: Tensor) -> Tensor:
    """The Kullback-Leibler divergence, summed over both directions."""
    return ((log_p.exp() - log_q.exp()) * (log_p - log_q)).sum(3)
