"""The small network that takes the place of the paper's Sim."""

import torch
from torch import Tensor, nn

from aligner.imatch.candidates import INPUTS, Candidates
from aligner.imatch.features import KNOWLEDGE
from aligner.lexical import Matrix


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
