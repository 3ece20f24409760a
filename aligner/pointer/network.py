"""The gated pointer network and its losses (Maji et al., eq. 1 to 9 and 11)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, layer_norm

from aligner.sinkhorn import IMPOSSIBLE, Gates, allowed_cells, cross_entropy, sinkhorn, with_phi

#: λ, the strength of the entropy term in eq. 8.
ENTROPY = 0.6
#: C1 and C2 of eq. 7, which the paper leaves open.
POINTER_COST, UNALIGNED_COST = 1.0, 0.5


@dataclass(frozen=True, slots=True)
class Configuration:
    """`rho` is the weight of the rules, and 0 turns them off. `dimension` is d."""

    bert: bool
    bidirectional: bool
    rho: float = 0
    dimension: int = 100


#: The paper's table 2.
CONFIGURATIONS: Mapping[str, Configuration] = {
    "M1": Configuration(bert=False, bidirectional=False),
    "M2": Configuration(bert=False, bidirectional=True),
    "M3": Configuration(bert=True, bidirectional=True),
    "M4": Configuration(bert=True, bidirectional=True, rho=1),
}
#: The paper's table 1. The last dimension is for BERT only.
RHOS, DIMENSIONS = (0, 1, 2, 4), (100, 150, 200, 768)


class Batch(NamedTuple):
    x: Tensor  # (batch, n, width)
    y: Tensor  # (batch, m, width)
    rules: Tensor  # (batch, n, m): m of eq. 11
    mask1: Tensor  # (batch, n): true at real chunks
    mask2: Tensor  # (batch, m)


class PointerNetwork(nn.Module):
    def __init__(self, width: int, configuration: Configuration) -> None:
        super().__init__()
        self.configuration = configuration
        self.w1, self.w2, self.w3 = (nn.Linear(width, configuration.dimension, bias=False) for _ in range(3))
        self.v = nn.Linear(configuration.dimension, 1, bias=False)
        self.phi = nn.Parameter(torch.randn(width) * 0.1)
        self.centre = nn.Parameter(torch.zeros(width))
        self.gates = Gates()
        self.dropout = nn.Dropout(0.4)
        with torch.no_grad():
            # θ starts as a function of the cosine of x and y, which a thousand pairs would not teach it.
            self.v.weight.copy_(self.v.weight.sign() * 3 / configuration.dimension)
            self.w3.weight.mul_(0.1).add_(self.v.weight.sign().T * 4 / width)
            self.w1.weight.mul_(0.1)
            self.w2.weight.mul_(0.1)

    def forward(self, batch: Batch) -> Tensor:
        """Log-probabilities (batch, n + 1, m + 1), with φ last. Without Sinkhorn, φ's row is log(1 − g^y)."""
        x, y = (layer_norm(vectors - self.centre, self.centre.shape) for vectors in (batch.x, batch.y))
        from_x, from_y = self.w1(self.dropout(x)), self.w2(self.dropout(y))
        products = self.w3(self.dropout(x)[:, :, None] * y[:, None])
        theta = self._score(from_x[:, :, None] + from_y[:, None] + products)  # eq. 1
        theta = theta + self.configuration.rho * batch.rules  # eq. 11
        phi1, phi2 = self._score(from_x + self.w2(self.phi)), self._score(self.w1(self.phi) + from_y)  # eq. 2
        gate1, gate2 = (logits.sigmoid() for logits in self.gates(theta, phi1, phi2, batch.mask1, batch.mask2))
        scores = with_phi(gate1[:, :, None] * gate2[:, None] * theta, 1 - gate1, 1 - gate2)  # eq. 4 and 5
        if self.configuration.bidirectional:
            return sinkhorn(scores / ENTROPY, batch.mask1, batch.mask2)  # eq. 8
        allowed = allowed_cells(batch.mask1, batch.mask2)
        rows = scores.masked_fill(~allowed, IMPOSSIBLE)[:, :-1].log_softmax(dim=2)  # eq. 6
        return torch.cat([rows, scores[:, -1:].clamp(1e-6, 1 - 1e-6).log()], dim=1).masked_fill(~allowed, IMPOSSIBLE)

    def loss(self, batch: Batch, linked: Tensor) -> Tensor:
        """`linked` (batch, n, m) is the gold a, with zeros at padding. A chunk's several partners share its mass."""
        log_plan: Tensor = self(batch)
        rows, columns = linked.sum(dim=2), linked.sum(dim=1)
        shared = linked / torch.maximum(rows[:, :, None], columns[:, None]).clamp(min=1)
        gold = with_phi(shared, (1 - rows).clamp(min=0) * batch.mask1, (1 - columns).clamp(min=0) * batch.mask2)
        if self.configuration.bidirectional:
            return cross_entropy(log_plan, gold).mean()  # eq. 9
        pointing = -(gold * log_plan)[:, :-1].sum(dim=(1, 2)) / batch.mask1.sum(dim=1)
        unaligned = binary_cross_entropy(log_plan[:, -1, :-1].exp(), gold[:, -1, :-1], reduction="none")
        return (POINTER_COST * pointing + UNALIGNED_COST * (unaligned * batch.mask2).sum(dim=1)).mean()  # eq. 7

    def _score(self, hidden: Tensor) -> Tensor:
        scores: Tensor = self.v(hidden.tanh())
        return scores[..., 0]
