"""A faster forward pass over the weights of a DeBERTa-v3 model (He et al. 2021).

The one in transformers projects and scores all 512 relative positions in every layer, though a pair of
sentences uses a tenth of them. This one keeps those in use, and hands the rest to fused attention.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from aligner.sinkhorn import IMPOSSIBLE


def is_supported(config: Any) -> bool:
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and sorted(config.pos_att_type) == ["c2p", "p2c"]
        and not config.position_biased_input
        and not getattr(config, "conv_kernel_size", 0)
    )


def hidden_states(model: Any, embedded: Tensor, mask: Tensor) -> list[Tensor]:
    """The embeddings' and each layer's output (batch, length, width), given word embeddings and a boolean mask."""
    states = [model.embeddings(inputs_embeds=embedded, mask=mask)]
    rows, index = _relative_positions(model.config, embedded.shape[1], embedded.device)
    positions = model.encoder.get_rel_embedding()[rows][None]
    padding = torch.where(mask, 0.0, IMPOSSIBLE)[:, None, None, :]
    for layer in model.encoder.layer:
        context = _attend(layer.attention.self, states[-1], positions, index, padding)
        attended = layer.attention.output(context, states[-1])
        states.append(layer.output(layer.intermediate(attended), attended))
    return states


def _relative_positions(config: Any, length: int, device: torch.device) -> tuple[slice, Tensor]:
    """The rows of the position table in use, and which of them each (query, key) reads."""
    buckets, exact = config.position_buckets, config.position_buckets // 2
    farthest = config.max_relative_positions if config.max_relative_positions > 0 else config.max_position_embeddings
    steps = torch.arange(length, device=device)
    distance = steps[:, None] - steps[None, :]
    if length > exact:
        far = torch.ceil(torch.log(distance.abs() / exact) / math.log((farthest - 1) / exact) * (exact - 1)) + exact
        distance = torch.where(distance.abs() <= exact, distance, far * distance.sign()).long()
    reach = min(length, buckets)
    return slice(buckets - reach, buckets + reach), (distance + reach).clamp(0, 2 * reach - 1)


def _attend(attention: Any, states: Tensor, positions: Tensor, index: Tensor, padding: Tensor) -> Tensor:
    def heads(vectors: Tensor) -> Tensor:
        return torch.unflatten(vectors, -1, (attention.num_attention_heads, -1)).transpose(1, 2)

    query, key = heads(attention.query_proj(states)), heads(attention.key_proj(states))
    value = heads(attention.value_proj(states))
    positions = attention.pos_dropout(positions)
    index = index.expand(*query.shape[:2], -1, -1)
    to_position = torch.einsum("bhld,hpd->bhlp", query, heads(attention.key_proj(positions))[0]).gather(3, index)
    from_position = torch.einsum("bhld,hpd->bhpl", key, heads(attention.query_proj(positions))[0]).gather(2, index)
    scale = 1 / math.sqrt(3 * query.shape[-1])
    bias = ((to_position + from_position) * scale + padding).to(query.dtype)
    dropout = attention.dropout.p if attention.training else 0.0
    return scaled_dot_product_attention(query, key, value, bias, dropout, scale=scale).transpose(1, 2).flatten(2)
