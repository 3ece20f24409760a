"""Where networks run, in what precision, and how arrays get there."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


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


def stack(arrays: Sequence[NDArray[Any]]) -> Tensor:
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), dtype=np.float32)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked).to(device())
