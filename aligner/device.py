"""Where networks run, in what precision, and how arrays get there."""

import ctypes
import platform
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


def precision() -> torch.dtype:
    """What matrix products use just now."""
    return torch.bfloat16 if torch.is_autocast_enabled(device().type) else torch.float32


@cache
def keep_freed_memory() -> None:
    """Have glibc keep up to 1 GB of freed memory for reuse. Otherwise each layer's tensors are paged in afresh."""
    if glibc := _glibc():
        trim_threshold, mmap_threshold = -1, -3
        glibc.mallopt(trim_threshold, 1 << 30)
        glibc.mallopt(mmap_threshold, 32 << 20)


def release_freed_memory() -> None:
    """For when what was freed will not be used again soon, as after loading, or before tensors over 32 MB."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def stack(arrays: Sequence[NDArray[Any]]) -> Tensor:
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), dtype=np.float32)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked).to(device())
