"""Where networks run, and in what precision."""

from functools import cache

import torch


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def fast_bf16() -> bool:
    """Whether the hardware multiplies bfloat16 natively. Emulated, it is several times slower than float32."""
    if device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def mixed_precision() -> torch.autocast:
    """A context in which matrix products use bfloat16, where that is fast."""
    return torch.autocast(device().type, torch.bfloat16, enabled=fast_bf16())
