"""The gates of the pointer network: is a chunk aligned at all? (Maji et al., eq. 3)"""

import torch
from torch import Tensor, nn

from aligner.sinkhorn import IMPOSSIBLE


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
