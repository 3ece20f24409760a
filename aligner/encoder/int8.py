"""Linear layers that multiply in eight-bit integers, with oneDNN's kernels as torch ships them.

Each token is scaled on its own and integer sums are exact, so a token's output does not depend on its batch.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from aligner.device import device

#: oneDNN is fast only on unsigned inputs, so this stands for 0.
_ZERO = 128


def is_supported() -> bool:
    return device().type == "cpu" and torch.backends.mkldnn.is_available() and _has("avx2")


class Int8Linear(nn.Module):
    """Stands in for a frozen `linear`. `peaks` are typical largest magnitudes of its input channels.

    A few channels are far larger than the rest and would use up the eight bits, so half of their excess moves into
    the weights (SmoothQuant: Xiao et al. 2023, eq. 4).
    """

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        self.smoothing = (weight.abs().amax(0).clamp(min=1e-5) / peaks.clamp(min=peaks.median())).sqrt()
        weight = weight / self.smoothing
        # Without VNNI two products are summed in 16 bits, which weights of a full eight bits would overflow.
        largest = 127 if _has("avx512_vnni") or _has("avx_vnni") else 63
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / largest
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.offsets = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach().float().clone()

    def forward(self, vectors: Tensor) -> Tensor:
        """(…, inputs) to (…, outputs), in float32."""
        rows = vectors.flatten(0, -2) * self.smoothing
        steps = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-8) / 127
        rounded = rows.mul_(1 / steps).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(_ZERO)
        products = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.offsets, products, steps, out=products).view(*vectors.shape[:-1], -1)


@torch.no_grad()
def quantise(model: nn.Module, run: Callable[[], object]) -> None:
    """Replace each linear layer of a frozen `model` that `run` uses. It runs the model on typical input."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].flatten(0, -2).abs().amax(0).float()
        peaks[linear] = torch.maximum(peak, peaks.get(linear, peak))

    linears = {name: module for name, module in model.named_modules() if isinstance(module, nn.Linear)}
    hooks = [linear.register_forward_pre_hook(note) for linear in linears.values()]
    run()
    for hook, (name, linear) in zip(hooks, linears.items(), strict=True):
        hook.remove()
        if linear in peaks:
            model.set_submodule(name, Int8Linear(linear, peaks[linear]))


def _has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))
