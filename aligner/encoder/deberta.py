"""A faster forward pass over the weights of a DeBERTa-v3 model (He et al. 2021).

The one in transformers projects and scores all 512 relative positions in every layer, though a pair of
sentences uses a tenth of them. This one keeps those in use, and hands the rest to fused attention. It also needs
no padding: pairs lie end to end, and only attention takes them apart.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.utils.checkpoint import checkpoint

from aligner.device import precision

#: Pairs of one length attend together, up to this many (query, key) cells.
_CELLS_AT_ONCE = 1 << 15
#: Past this many pieces, training works a layer out again for its gradient, in place of keeping what was in it.
_KEPT_UP_TO = 768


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


def hidden_states(model: Any, embedded: Tensor, lengths: Sequence[int]) -> Iterator[Tensor]:
    """Each layer's output (pieces, width), given the word embeddings of pairs of these lengths, end to end."""
    states = model.embeddings.dropout(model.embeddings.LayerNorm(embedded))
    reach = min(max(lengths), model.config.position_buckets)
    positions = _around_zero(model.encoder.get_rel_embedding(), reach)
    blocks: list[tuple[int, Tensor]] = []
    for length, run in groupby(lengths):
        count, most = len(list(run)), max(1, _CELLS_AT_ONCE // length**2)
        index = _relative_positions(model.config, length, embedded.device)
        blocks += [(min(most, count - done), index) for done in range(0, count, most)]
    for layer in model.encoder.layer:
        if torch.is_grad_enabled() and len(embedded) > _KEPT_UP_TO:
            states = checkpoint(_layer, layer, states, positions, blocks, use_reentrant=False)
        else:
            states = _layer(layer, states, positions, blocks)
        yield states


def _relative_positions(config: Any, length: int, device: torch.device) -> Tensor:
    """(length, length): which of the position table's rows in use each (query, key) reads."""
    buckets, exact = config.position_buckets, config.position_buckets // 2
    farthest = config.max_relative_positions if config.max_relative_positions > 0 else config.max_position_embeddings
    steps = torch.arange(length, device=device)
    distance = steps[:, None] - steps[None, :]
    if length > exact:
        far = torch.ceil(torch.log(distance.abs() / exact) / math.log((farthest - 1) / exact) * (exact - 1)) + exact
        distance = torch.where(distance.abs() <= exact, distance, far * distance.sign()).long()
    reach = min(length, buckets)
    return (distance + reach).clamp(0, 2 * reach - 1)


def _around_zero(table: Tensor, reach: int) -> Tensor:
    middle = len(table) // 2
    return table[max(0, middle - reach) : middle + reach]


def _layer(layer: Any, states: Tensor, positions: Tensor, blocks: Sequence[tuple[int, Tensor]]) -> Tensor:
    """A block is some pairs of one length: how many, and their relative positions."""
    attention = layer.attention.self
    sizes = [rows * len(index) for rows, index in blocks]
    projections = (attention.query_proj, attention.key_proj, attention.value_proj)
    parts = zip(*(project(states).to(precision()).split(sizes) for project in projections), strict=True)
    positions = attention.pos_dropout(positions)
    tables = [project(positions).to(precision()) for project in projections[:2]]
    context = torch.cat([_attend(attention, part, tables, *block) for part, block in zip(parts, blocks, strict=True)])
    attended = layer.attention.output(context, states)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output


def _attend(attention: Any, vectors: Sequence[Tensor], tables: Sequence[Tensor], rows: int, index: Tensor) -> Tensor:
    heads, length = attention.num_attention_heads, len(index)
    query, key, value = (each.view(rows, length, heads, -1).transpose(1, 2) for each in vectors)
    as_query, as_key = (torch.unflatten(_around_zero(table, length), 1, (heads, -1)) for table in tables)
    index = index.expand(rows, heads, -1, -1)
    to_position = torch.einsum("bhld,phd->bhlp", query, as_key).gather(3, index)
    from_position = torch.einsum("bhld,phd->bhlp", key, as_query).gather(3, index.mT).mT
    scale = 1 / math.sqrt(3 * query.shape[-1])
    bias = (to_position + from_position) * scale
    dropout = attention.dropout.p if attention.training else 0.0
    context = scaled_dot_product_attention(query, key, value, bias, dropout, scale=scale)
    return context.transpose(1, 2).reshape(rows * length, -1)
