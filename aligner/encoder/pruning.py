"""A DeBERTa model without the attention heads and feed-forward neurons that a task needs least."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from aligner.errors import ModelError

#: For each layer, which heads and which neurons stay, each as bits in hexadecimal.
Kept = Sequence[Sequence[str]]


def as_bits(stays: Tensor) -> str:
    return np.packbits(stays.cpu().numpy()).tobytes().hex()


def cuts(config: Any, kept: Kept) -> Iterator[tuple[str, int, Tensor]]:
    """Each linear layer that shrinks: its name, the dimension of its weight, and which places along that stay."""
    if len(kept) != config.num_hidden_layers or any(len(layer) != 2 for layer in kept):
        raise ModelError("The model's list of heads and neurons does not fit its encoder.")
    for number, (heads, neurons) in enumerate(kept):
        head_width = config.hidden_size // config.num_attention_heads
        attended = _from_bits(heads, config.num_attention_heads).repeat_interleave(head_width)
        fed = _from_bits(neurons, config.intermediate_size)
        for name in ("query_proj", "key_proj", "value_proj"):
            yield f"encoder.layer.{number}.attention.self.{name}", 0, attended
        yield f"encoder.layer.{number}.attention.output.dense", 1, attended
        yield f"encoder.layer.{number}.intermediate.dense", 0, fed
        yield f"encoder.layer.{number}.output.dense", 1, fed


@torch.no_grad()
def prune(model: Any, kept: Kept) -> None:
    """Shrink a model that has no adapters yet. Only the pass in `deberta` can run it afterwards."""
    for name, dimension, stays in cuts(model.config, kept):
        linear = model.get_submodule(name)
        linear.weight = nn.Parameter(linear.weight[:, stays] if dimension else linear.weight[stays])
        linear.bias = nn.Parameter(linear.bias if dimension else linear.bias[stays])
        linear.out_features, linear.in_features = linear.weight.shape
    for layer in model.encoder.layer:
        attention = layer.attention.self
        attention.num_attention_heads = attention.query_proj.out_features // attention.attention_head_size


def _from_bits(bits: str, count: int) -> Tensor:
    try:
        stays = np.unpackbits(np.frombuffer(bytes.fromhex(bits), np.uint8))[:count]
    except ValueError as error:
        raise ModelError(f"The model's list of heads and neurons is damaged: {error}") from error
    if len(stays) < count or not stays.any():
        raise ModelError("The model's list of heads and neurons does not fit its encoder.")
    return torch.from_numpy(stays).bool()
