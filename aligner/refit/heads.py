"""Linear heads whose logits add to a frozen model's: one for which cells are linked, and one for SemEval's labels.

Each is the most probable under a Gaussian prior, so with little gold it changes little, and the fit has no seed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from aligner.labels import LABELS, TYPE_OF
from aligner.lexical import Matrix, membership, normalise
from aligner.refit.sheets import AROUND, Sheet

_STEPS = 40
_EDGE = 1e-3
#: The variances of the weights' priors, where each block of features has a variance of 1 in all.
_LINK_STATES, _LINK_UNITS, _TYPE_FEATURES = 2.0, 0.3, 8.0
#: Heads count in full up to this many times their gold's mean squared distance from its centre. They fade to
#: nothing by this many times that reach.
_REACH, _FADED = 1.8, 1.35
#: (types + scores, LABELS): a label's logit is that of its type plus that of its score.
_PARTS = torch.cat([torch.from_numpy(TYPE_OF).T, torch.eye(5)[[score - 1 for _, score in LABELS]].T])


class Scope(NamedTuple):
    """The material that heads were fitted to. They say nothing of pairs far from it, which they would only spoil."""

    centre: Tensor  # (width,)
    reach: Tensor  # (1,)

    def weight(self, sheet: Sheet) -> float:
        distance = (topic(sheet) - self.centre).square().sum() / self.reach
        return float(((_FADED - distance) / (_FADED - 1)).clamp(0, 1))


def topic(sheet: Sheet) -> Tensor:
    return normalize(sheet.words.float().mean(0), dim=0)


def scope_of(topics: Sequence[Tensor]) -> Scope:
    """It takes in 95% of these pairs at least."""
    vectors = torch.stack(list(topics))
    distances = (vectors - vectors.mean(0)).square().sum(1)
    return Scope(
        vectors.mean(0), torch.maximum(_REACH * distances.mean(), distances.quantile(0.95)).clamp(min=_EDGE)[None]
    )


class LinkHead(NamedTuple):
    """A unit's own vector counts through what is around the cell, so that a word can learn to join its neighbour."""

    weights: Tensor  # (features,)
    sides: Tensor  # (2, width, AROUND)
    biases: Tensor  # (AROUND,)

    def applied(self, sheet: Sheet, weight: float) -> Sheet:
        rows, columns = sheet.cells.T
        one, two = sheet.units()
        by_unit = (one @ self.sides[0])[rows] + (two @ self.sides[1])[columns] + self.biases
        logits = _logits(sheet) + weight * (_link_features(sheet) @ self.weights + (by_unit * sheet.around).sum(1))
        linked = sheet.linked.copy()
        linked[rows.numpy(), columns.numpy()] = logits.sigmoid().numpy()
        return sheet._replace(linked=linked)


class LinkLesson(NamedTuple):
    """A sheet's open cells with their gold."""

    features: Tensor
    logits: Tensor
    around: Tensor
    gold: Tensor
    cells: Tensor
    units1: Tensor
    units2: Tensor


def link_lesson(sheet: Sheet, gold: Matrix) -> LinkLesson:
    wanted = torch.from_numpy(gold).float()[*sheet.cells.T]
    return LinkLesson(_link_features(sheet), _logits(sheet), sheet.around, wanted, sheet.cells, *sheet.units())


def fitted_links(lessons: Sequence[LinkLesson]) -> LinkHead:
    features, logits, around, gold, cells, one, two = (torch.cat(field) for field in zip(*lessons, strict=True))
    sizes = torch.tensor([[len(each.units1), len(each.units2)] for each in lessons])
    starts = (sizes.cumsum(0) - sizes).repeat_interleave(torch.tensor([len(each.cells) for each in lessons]), dim=0)
    rows, columns = (cells + starts).T
    mean, scale = _standard(features, _LINK_STATES)
    (mean1, scale1), (mean2, scale2) = (_standard(units, _LINK_UNITS) for units in (one, two))
    features, one, two = (features - mean) * scale, (one - mean1) * scale1, (two - mean2) * scale2

    def loss(weights: Tensor, sides: Tensor, biases: Tensor) -> Tensor:
        by_unit = (one @ sides[0]).index_select(0, rows) + (two @ sides[1]).index_select(0, columns)
        said = logits + features @ weights + ((by_unit + biases) * around).sum(1)
        return binary_cross_entropy_with_logits(said, gold, reduction="sum")

    weights, sides, biases = _most_probable(loss, mean.shape, (2, len(mean1), AROUND), (AROUND,))
    weights, sides = weights * scale, sides * torch.stack([scale1, scale2])[..., None]
    biases = biases - mean1 @ sides[0] - mean2 @ sides[1]
    biases[0] -= mean @ weights
    return LinkHead(weights, sides, biases)


def _logits(sheet: Sheet) -> Tensor:
    return sheet.around[:, 1].logit(_EDGE)


def _link_features(sheet: Sheet) -> Tensor:
    return torch.cat([sheet.states.float(), sheet.around[:, 1:], _logits(sheet)[:, None]], dim=1)


class TypeHead(NamedTuple):
    """For a network that gives each cell SemEval's types and scores."""

    weights: Tensor  # (features, types + scores)
    biases: Tensor  # (LABELS,)

    def applied(self, sheet: Sheet, weight: float) -> Sheet:
        assert sheet.beliefs is not None
        logits = _log_labels(sheet) + weight * (_type_features(sheet) @ self.weights @ _PARTS + self.biases)
        labels = sheet.beliefs.labels.copy()
        labels[*sheet.cells.T.numpy()] = logits.softmax(1).numpy()
        return sheet._replace(beliefs=sheet.beliefs._replace(labels=labels))


class TypeLesson(NamedTuple):
    """Those of a sheet's open cells that gold links. Their `gold` (cells, LABELS) adds up to how much each counts."""

    states: Tensor
    words: Tensor
    logits: Tensor
    gold: Tensor


def type_lesson(sheet: Sheet, gold: Matrix) -> TypeLesson:
    wanted = torch.from_numpy(gold).float()[*sheet.cells.T]
    linked = wanted.sum(1) > 0
    features, width = _type_features(sheet)[linked], sheet.states.shape[1]
    return TypeLesson(features[:, :width], features[:, width:], _log_labels(sheet)[linked], wanted[linked])


def fitted_types(lessons: Sequence[TypeLesson]) -> TypeHead | None:
    states, words, logits, gold = (torch.cat(field) for field in zip(*lessons, strict=True))
    if not len(gold):
        return None
    blocks = _standard(states, _TYPE_FEATURES), _standard(words, _TYPE_FEATURES)
    mean, scale = (torch.cat(each) for each in zip(*blocks, strict=True))
    features = (torch.cat([states, words], dim=1) - mean) * scale

    def loss(weights: Tensor, biases: Tensor) -> Tensor:
        said = logits + features @ weights @ _PARTS + biases
        return -(gold * said.log_softmax(1)).sum()

    weights, biases = _most_probable(loss, (len(mean), len(_PARTS)), (len(LABELS),))
    weights = weights * scale[:, None]
    return TypeHead(weights, biases - mean @ weights @ _PARTS)


def _log_labels(sheet: Sheet) -> Tensor:
    assert sheet.beliefs is not None
    return (torch.from_numpy(sheet.beliefs.labels)[*sheet.cells.T] + _EDGE).log()


def _type_features(sheet: Sheet) -> Tensor:
    """The cell's state, how its chunks' vectors differ, and the words of each that the other lacks."""
    pair, (rows, columns), (one, two) = sheet.pair, sheet.cells.T, sheet.units()
    forms1, forms2 = ([*map(normalise, tokens)] for tokens in (pair.tokens1, pair.tokens2))
    alike = torch.tensor([[first == second for second in forms2] for first in forms1]).float()
    members1 = torch.from_numpy(membership(pair.spans1, len(forms1)))[rows]
    members2 = torch.from_numpy(membership(pair.spans2, len(forms2)))[columns]
    words1, words2 = (normalize(sheet.words.float()) * one.shape[1] ** 0.5).split([len(forms1), len(forms2)])
    lacking1 = normalize(members1 * (members2 @ alike.T == 0)) @ words1
    lacking2 = normalize(members2 * (members1 @ alike == 0)) @ words2
    return torch.cat([sheet.states.float(), (one[rows] - two[columns]).abs(), lacking1, lacking2], dim=1)


def _standard(features: Tensor, spread: float) -> tuple[Tensor, Tensor]:
    """The mean and the scale that give each feature about the same variance, and all of them `spread` together."""
    mean, deviation = features.mean(0), features.std(0, correction=0)
    scale = 1 / (deviation + 0.1)
    return mean, scale * spread**0.5 / (deviation * scale).norm().clamp(min=1)


def _most_probable(loss: Callable[..., Tensor], *shapes: Sequence[int]) -> list[Tensor]:
    """The weights that minimise a negative log-likelihood under a standard normal prior."""
    learnt = [torch.zeros(tuple(shape), requires_grad=True) for shape in shapes]
    optimizer = torch.optim.LBFGS(learnt, max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe")

    def total() -> Tensor:
        optimizer.zero_grad()
        value = loss(*learnt) + sum(each.square().sum() for each in learnt) / 2
        torch.autograd.backward(value)
        return value

    optimizer.step(total)
    return [each.detach() for each in learnt]
