"""A faster forward pass over the weights of a DeBERTa-v3 model (He et al. 2021).

The one in transformers projects and scores all 512 relative positions in every layer, though a pair of
sentences uses a tenth of them. This one keeps those in use. Nor does it pad each pair: pairs lie end to end, and
only attention takes them apart.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from aligner.batches import sparing
from aligner.device import mixed_precision, precision

#: Pairs of one length attend together, up to this many (query, key) cells.
_CELLS_AT_ONCE = 1 << 15
#: Training spares memory past this many pieces.
_KEPT_UP_TO = 768
#: oneDNN compiles a kernel for each new shape, which takes longer than to run it. Sizes are rounded up to these.
_PIECES_STEP, _REACH_STEP = 32, 16


class Block(NamedTuple):
    """So many pairs of one length. Far positions share a bucket, and a pair that has any comes with its `buckets`."""

    rows: int
    length: int
    buckets: Tensor | None


class Folded(nn.Module):
    """Stands in for a frozen attention: query, key and value are one product, and positions are projected once."""

    def __init__(self, attention: Any, positions: Tensor) -> None:
        super().__init__()
        parts = (attention.query_proj, attention.key_proj, attention.value_proj)
        self.num_attention_heads, self.dropout = attention.num_attention_heads, nn.Identity()
        self.project = nn.Linear(parts[0].in_features, 3 * parts[0].out_features, device="meta")
        self.project.weight = nn.Parameter(torch.cat([part.weight for part in parts]), requires_grad=False)
        self.project.bias = nn.Parameter(torch.cat([part.bias for part in parts]), requires_grad=False)
        with mixed_precision():
            self.tables = _tables(attention, positions)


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


@torch.no_grad()
def fold(model: Any) -> None:
    """Make a model faster, once it has no adapters and is to learn no more."""
    for layer in model.eval().encoder.layer:
        layer.attention.self = Folded(layer.attention.self, model.encoder.get_rel_embedding())


def hidden_states(model: Any, embedded: Tensor, lengths: Sequence[int]) -> Iterator[Tensor]:
    """Each layer's output (pieces, width), given the word embeddings of pairs of these lengths, end to end."""
    states = model.embeddings.dropout(model.embeddings.LayerNorm(embedded))
    states = nn.functional.pad(states, (0, 0, 0, -len(states) % _PIECES_STEP))
    reach = min(max(lengths) + -max(lengths) % _REACH_STEP, model.config.position_buckets)
    positions = _around_zero(model.encoder.get_rel_embedding(), reach, dim=0)
    blocks: list[Block] = []
    for length, run in groupby(lengths):
        count, most = len(list(run)), max(1, _CELLS_AT_ONCE // length**2)
        far = length > model.config.position_buckets // 2
        buckets = _buckets(model.config, length, reach, embedded.device) if far else None
        blocks += [Block(min(most, count - done), length, buckets) for done in range(0, count, most)]
    call = sparing(len(embedded) > _KEPT_UP_TO)
    for layer in model.encoder.layer:
        states = call(_layer, layer, states, positions, blocks)
        yield states[: len(embedded)]


def _buckets(config: Any, length: int, reach: int, device: torch.device) -> Tensor:
    """(length, length): which of the positions within `reach` each (query, key) reads."""
    exact = config.position_buckets // 2
    farthest = config.max_relative_positions if config.max_relative_positions > 0 else config.max_position_embeddings
    steps = torch.arange(length, device=device)
    distance = steps[:, None] - steps[None, :]
    far = torch.ceil(torch.log(distance.abs() / exact) / math.log((farthest - 1) / exact) * (exact - 1)) + exact
    distance = torch.where(distance.abs() <= exact, distance, far * distance.sign()).long()
    return (distance + reach).clamp(0, 2 * reach - 1)


def _around_zero(table: Tensor, reach: int, dim: int) -> Tensor:
    return table.narrow(dim, table.shape[dim] // 2 - reach, 2 * reach)


def _tables(attention: Any, positions: Tensor) -> Tensor:
    """(2, heads, head width, positions): as keys, last first, for the queries to meet, and as queries for the keys."""
    positions = attention.pos_dropout(positions)
    tables = torch.stack([attention.key_proj(positions).flip(0), attention.query_proj(positions)])
    return torch.unflatten(tables.mT.contiguous(), 1, (attention.num_attention_heads, -1))


def _layer(layer: Any, states: Tensor, positions: Tensor, blocks: Sequence[Block]) -> Tensor:
    attention = layer.attention.self
    if isinstance(attention, Folded):
        projected, tables = attention.project(states), _around_zero(attention.tables, len(positions) // 2, dim=3)
    else:
        projections = (attention.query_proj, attention.key_proj, attention.value_proj)
        projected, tables = torch.cat([project(states) for project in projections], 1), _tables(attention, positions)
    by_head = projected.view(len(states), 3, attention.num_attention_heads, -1).permute(1, 2, 0, 3)
    to_position, from_position = by_head[:2].to(precision(), memory_format=torch.contiguous_format) @ tables
    sizes = [block.rows * block.length for block in blocks]
    sizes.append(len(states) - sum(sizes))
    *parts, spare = zip(*(each.split(sizes, 1) for each in (*by_head.float(), to_position, from_position)), strict=True)
    # Attention has a new shape for each length, and float32 needs no kernel compiled for that.
    with torch.autocast(states.device.type, enabled=False):
        contexts = [_attend(attention, part, block) for part, block in zip(parts, blocks, strict=True)]
    context = torch.cat([*contexts, spare[2].transpose(0, 1)])
    attended = layer.attention.output(context.flatten(1), states)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output


def _attend(attention: Any, parts: Sequence[Tensor], block: Block) -> Tensor:
    """(pieces, heads, head width), from parts that are each (heads, pieces, …). He et al., eq. 4."""
    query, key, value, to_position, from_position = (torch.unflatten(part, 1, block[:2]) for part in parts)
    reach = to_position.shape[3] // 2
    if block.buckets is None:
        bias = _skewed(to_position, reach - 1) + _skewed(from_position, reach).mT
    else:
        rows = (*query.shape[:2], -1, -1)
        bias = to_position.gather(3, (2 * reach - 1 - block.buckets).expand(rows))
        bias = bias + from_position.gather(3, block.buckets.mT.expand(rows)).mT
    scale = 1 / math.sqrt(3 * query.shape[3])
    scores = bias.float().flatten(0, 1).baddbmm(query.flatten(0, 1), key.flatten(0, 1).mT, beta=scale, alpha=scale)
    context: Tensor = attention.dropout(scores.softmax(2)) @ value.flatten(0, 1)
    return context.view(len(query), -1, value.shape[3]).transpose(0, 1)


def _skewed(scores: Tensor, zero: int) -> Tensor:
    """A view (…, length, length) of `scores` (…, length, positions), in which [i, j] is their [i, zero + j - i]."""
    *strides, row, _ = scores.stride()
    shape = (*scores.shape[:-1], scores.shape[-2])
    return scores.as_strided(shape, (*strides, row - 1, 1), scores.storage_offset() + zero)
