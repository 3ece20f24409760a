"""The gates of the pointer network, and the bidirectional normalisation of its scores (Maji et al., eq. 3 and 8).

Matrices here are (batch, n + 1, m + 1): the last row and column belong to φ, "no counterpart".
Masks are (batch, n) and (batch, m), true at real chunks.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

#: Stands for log 0. It is finite, so that padding gives no NaN in a gradient.
IMPOSSIBLE = -1e4


class Gates(nn.Module):
    """Compares each chunk's best counterpart with φ."""

    def __init__(self) -> None:
        super().__init__()
        self.slopes = nn.Parameter(torch.ones(2))
        self.offsets = nn.Parameter(torch.zeros(2))

    def forward(self, theta: Tensor, phi1: Tensor, phi2: Tensor, mask1: Tensor, mask2: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of g^x (batch, n) and g^y (batch, m).

        `theta` (batch, n, m) scores chunk against chunk (eq. 1); `phi1` (batch, n) and `phi2` (batch, m)
        score each chunk against φ (eq. 2).
        """
        best1 = theta.masked_fill(~mask2[:, None, :], IMPOSSIBLE).amax(dim=2)
        best2 = theta.masked_fill(~mask1[:, :, None], IMPOSSIBLE).amax(dim=1)
        return self.slopes[0] * (best1 - phi1) + self.offsets[0], self.slopes[1] * (best2 - phi2) + self.offsets[1]


def with_phi(cells: Tensor, unaligned1: Tensor, unaligned2: Tensor) -> Tensor:
    """Border `cells` (batch, n, m) with φ's column (batch, n) and row (batch, m)."""
    rows = torch.cat([cells, unaligned1[:, :, None]], dim=2)
    return torch.cat([rows, pad(unaligned2, (0, 1))[:, None, :]], dim=1)


def allowed_cells(mask1: Tensor, mask2: Tensor) -> Tensor:
    """True at each cell that is neither padding nor (φ, φ)."""
    return with_phi(mask1[:, :, None] & mask2[:, None, :], mask1, mask2)


def sinkhorn(scores: Tensor, mask1: Tensor, mask2: Tensor, steps: int = 10) -> Tensor:
    """Log-probabilities in which each chunk's row and column sums to one; φ's are free.

    `scores` is the paper's -C / λ. Columns are normalised last, so they are exact and rows converge.
    """
    allowed = allowed_cells(mask1, mask2)
    scores = scores.float().masked_fill(~allowed, IMPOSSIBLE)
    minus1, minus2 = -pad(mask1, (0, 1)).float()[:, :, None], -pad(mask2, (0, 1)).float()[:, None, :]
    rows, columns = torch.zeros_like(minus1), torch.zeros_like(minus2)
    for _ in range(steps):
        rows = (scores + columns).logsumexp(dim=2, keepdim=True) * minus1
        columns = (scores + rows).logsumexp(dim=1, keepdim=True) * minus2
    return (scores + rows + columns).masked_fill(~allowed, IMPOSSIBLE)


def cross_entropy(log_plan: Tensor, gold: Tensor) -> Tensor:
    """Each pair's loss (batch,) against `gold`, which is bordered likewise and zero at padding.

    A cell between two chunks counts twice, for its row and for its column (Maji et al., eq. 9).
    """
    terms = gold * log_plan
    return -(terms[:, :-1, :].sum(dim=(1, 2)) + terms[:, :, :-1].sum(dim=(1, 2)))
