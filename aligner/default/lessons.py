"""Pairs made ready for training, with people's links or a model's beliefs as their gold, and the loss on them."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from aligner.cells import Gold, gold, sizes
from aligner.default.beliefs import Beliefs
from aligner.default.features import cell_features, swapped_features, without_rules
from aligner.default.network import Scores
from aligner.device import stack
from aligner.labels import MIRRORED
from aligner.lexical import Matrix
from aligner.options import Options, Progress
from aligner.sinkhorn import cross_entropy, with_phi
from ists.pairs import Pair

_PREPARED_AT_ONCE = 128


class Lesson(NamedTuple):
    """A chunked pair with its cells' features. With `beliefs`, those stand in for its links.

    `tags` stand in for its chunks as what a tagger should say. `fixed_edges` keeps training from dropping any.
    """

    pair: Pair
    features: Matrix
    beliefs: Beliefs | None = None
    tags: Matrix | None = None
    fixed_edges: bool = False

    def swapped(self) -> "Lesson":
        tags = None if self.tags is None else np.roll(self.tags, len(self.pair.tokens2))
        beliefs = self.beliefs and self.beliefs.swapped()
        return Lesson(self.pair.swapped(), swapped_features(self.features), beliefs, tags, self.fixed_edges)

    def gold(self) -> Gold:
        return gold(self.pair) if self.beliefs is None else _as_gold(self.pair, self.beliefs)


def lessons_from(pairs: Sequence[Pair], options: Options, without: Collection[str] = ()) -> list[Lesson]:
    """`without` names rules to leave out, to measure what they add."""
    lessons: list[Lesson] = []
    for start in range(0, len(pairs), _PREPARED_AT_ONCE):
        some = pairs[start : start + _PREPARED_AT_ONCE]
        features, _ = cell_features(some, options.graph)
        lessons += [Lesson(pair, without_rules(cells, without)) for pair, cells in zip(some, features, strict=True)]
        options.progress(Progress("Applying the rules", len(lessons), len(pairs)))
    return lessons


def labelled(lessons: Sequence[Lesson], read: Callable[[list[Pair], list[Matrix]], list[Beliefs]]) -> list[Lesson]:
    """The lessons with what a model believes of them."""
    done: list[Lesson] = []
    for start in range(0, len(lessons), _PREPARED_AT_ONCE):
        some = lessons[start : start + _PREPARED_AT_ONCE]
        beliefs = read([lesson.pair for lesson in some], [lesson.features for lesson in some])
        done += [lesson._replace(beliefs=believed) for lesson, believed in zip(some, beliefs, strict=True)]
    return done


def loss(scores: Scores, golds: Sequence[Gold], *, label_weight: float, agreement: float) -> Tensor:
    """The loss of a batch.

    With `agreement`, the batch holds each pair and then each pair swapped, and that weighs the divergence between what
    the two orders say of the same cell.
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
