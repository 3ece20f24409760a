"""A label head: a linear model over a link's features, whose logits add to what is known without it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn.functional import cross_entropy

from aligner.errors import ModelError
from aligner.labelling.features import PLAIN
from aligner.sinkhorn import IMPOSSIBLE
from ists.scheme import NOALI, Scheme

#: The name of the files that hold a model's head for its own scheme.
LABELS = "labels"
SCORES = 5
#: The variance of the weights' prior, where each block of features has a variance of 1 in all.
_SPREAD = 4.0
_BIAS_SPREAD = 4.0
STEPS = 150


class Offsets(NamedTuple):
    """What is known of some links before any learning, as logits. The last class is "no label at all"."""

    labels: Tensor  # (links, classes)
    scores: Tensor  # (links, classes, SCORES)


def classes_of(scheme: Scheme) -> list[str]:
    return [*scheme.offered, NOALI]


class LabelHead(NamedTuple):
    """It knows its labels by their `names`, so it goes on working as they are renamed, merged, added and deleted."""

    names: Sequence[str]
    weights: Tensor  # (features, names + SCORES)
    biases: Tensor  # (names + SCORES,)
    score_biases: Tensor  # (names, SCORES)

    @classmethod
    def load(cls, folder: Path, stem: str) -> Self:
        try:
            names = json.loads((folder / f"{stem}.json").read_bytes())["labels"]
            return cls(names, **load_file(folder / f"{stem}.safetensors"))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise ModelError(f"{folder / stem}.json and .safetensors cannot be read: {error}") from error

    def save(self, folder: Path, stem: str) -> None:
        (folder / f"{stem}.json").write_text(json.dumps({"labels": self.names}) + "\n", encoding="utf-8")
        tensors = {name: each.contiguous() for name, each in self._asdict().items() if name != "names"}
        (folder / f"{stem}.safetensors").write_bytes(save(tensors))

    def logits(self, features: Tensor, offsets: Offsets, scheme: Scheme) -> Offsets:
        """A label that it has never met is possible only if it starts from a SemEval type."""
        own, scores = (features @ self.weights + self.biases).split([len(self.names), SCORES], dim=1)
        classes = classes_of(scheme)
        meant = torch.tensor([[scheme.current(name) == each for each in classes] for name in self.names]).float()
        merged = (own[:, :, None] + IMPOSSIBLE * (1 - meant)).logsumexp(1)
        unmet = torch.tensor([0 if scheme.semeval_types_of(each) else IMPOSSIBLE for each in classes])
        by_label = (meant / meant.sum(0).clamp(min=1)).T @ self.score_biases
        labels = torch.where(meant.any(0), merged, unmet)
        return Offsets(offsets.labels + labels, offsets.scores + scores[:, None] + by_label)


def fitted(
    features: Tensor,
    offsets: Offsets,
    labels: Sequence[str],
    scores: Sequence[float | None],
    scheme: Scheme,
    steps: int = STEPS,
) -> LabelHead:
    """The most probable head under a Gaussian prior. With few links it changes little of what `offsets` say."""
    mean, deviation = features.mean(0), features.std(0, correction=0)
    scale = torch.cat([1 / (deviation[:PLAIN] + 0.1), torch.ones(len(mean) - PLAIN)])
    for block in (slice(PLAIN), slice(PLAIN, None)):
        scale[block] /= (deviation[block] * scale[block]).norm().clamp(min=1)
    scaled, names = (features - mean) * scale, sorted(set(labels))
    shapes = (len(mean), len(names) + SCORES), (len(names) + SCORES,), (len(names), SCORES)
    weights, biases, score_biases = learnt = [torch.zeros(shape, requires_grad=True) for shape in shapes]
    head = LabelHead(names, weights, biases, score_biases)
    wanted = torch.tensor([classes_of(scheme).index(label) for label in labels])
    wanted_scores = torch.tensor([-1 if score is None else int(score) - 1 for score in scores])
    optimizer = torch.optim.LBFGS(learnt, max_iter=steps, history_size=20, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        said = head.logits(scaled, offsets, scheme)
        total = cross_entropy(said.labels, wanted, reduction="sum")
        total += cross_entropy(said.scores[range(len(wanted)), wanted], wanted_scores, ignore_index=-1, reduction="sum")
        total += (
            weights.square().sum() / _SPREAD + (biases.square().sum() + score_biases.square().sum()) / _BIAS_SPREAD
        ) / 2
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)
    unscaled = weights.detach() * scale[:, None]
    return LabelHead(names, unscaled, biases.detach() - mean @ unscaled, score_biases.detach())
