"""Weigh the candidates by α · Sim, and let the ILP choose (Tekumalla and Sharmistha, section 2.1)."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from aligner.ilp import Candidate, choose_links
from aligner.imatch.candidates import INPUTS, Candidates
from aligner.imatch.features import KNOWLEDGE
from aligner.lexical import Matrix

#: No more than this many of a pair's candidates reach the ILP.
_MAX_CANDIDATES = 2000


class Similarity(nn.Module):
    """A learned Sim in place of the paper's maximum: the logit that a candidate is a gold link."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        first = nn.Linear(len(INPUTS), width)
        # A source that training never saw must have no effect when a user imports it later.
        first.weight.data[:, [INPUTS.index(name) for name in KNOWLEDGE]] = 0
        self.layers = nn.Sequential(
            first, nn.GELU(), nn.Dropout(0.2), nn.Linear(width, width // 2), nn.GELU(), nn.Linear(width // 2, 1)
        )

    def forward(self, inputs: Tensor) -> Tensor:
        """(candidates, INPUTS) to (candidates,)."""
        logits: Tensor = self.layers(torch.asinh(3 * inputs))
        return logits[:, 0]

    @torch.inference_mode()
    def probabilities(self, candidates: Candidates) -> Matrix:
        probabilities: Matrix = self(torch.from_numpy(candidates.inputs)).sigmoid().numpy()
        return probabilities


class Weighting(NamedTuple):
    """A candidate weighs α(S1, S2) · (Sim − `threshold`), where α is `alpha` to the power of its chunks past two."""

    alpha: float
    threshold: float


#: The settings that training tries. It starts from the first.
GRID = tuple(
    Weighting(alpha, threshold)
    for alpha in (1.0, 1.25, 0.8, 1.6, 0.6, 2.0)
    for threshold in (0.3, 0.25, 0.35, 0.2, 0.4, 0.15, 0.5, 0.6)
)


def match(candidates: Candidates, similarity: Matrix, weighting: Weighting) -> list[int]:
    """The numbers of the chosen candidates, in the order of sentence 1."""
    extra = candidates.column("extra_chunks1") + candidates.column("extra_chunks2")
    weights = weighting.alpha**extra * (similarity - weighting.threshold)
    best = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights > 0), _MAX_CANDIDATES)]
    numbers = {Candidate(*candidates.sides(number), float(weights[number])): number for number in best.tolist()}
    return [numbers[link] for link in choose_links(numbers)]
