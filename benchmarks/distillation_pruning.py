"""Choose the heads and neurons that a network keeps, by their Fisher information (Kwon et al. 2022)."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor, nn

from aligner.default.network import Network
from aligner.encoder.pruning import Kept, as_bits, cuts

#: Neurons go in blocks of this many, so that few layers differ in shape and need kernels of their own.
_BLOCK = 256


def most_needed(network: Network, losses: Callable[[], Iterable[Tensor]], share: float, rounds: int = 3) -> Kept:
    """The `share` of all heads, and of all neurons, on which the `losses` depend most.

    They go a few at a time, since what one does matters more once its like is gone.
    """
    layers, config = network.encoder.transformer.encoder.layer, network.encoder.transformer.config
    heads, neurons = (
        torch.ones(len(layers), count, device=network.encoder.marks.device, requires_grad=True)
        for count in (config.num_attention_heads, config.intermediate_size)
    )

    def gated(gates: Tensor, number: int, linear: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        gate = gates[number].repeat_interleave(inputs[0].shape[1] // gates.shape[1])
        return (inputs[0] * gate).to(inputs[0].dtype)

    with ExitStack() as hooks:
        for number, layer in enumerate(layers):
            for gates, linear in ((heads, layer.attention.output.dense), (neurons, layer.output.dense)):
                hooks.enter_context(linear.register_forward_pre_hook(partial(gated, gates, number)))
        for done in range(1, rounds + 1):
            needs = [torch.zeros_like(heads), torch.zeros_like(neurons)]
            for loss in losses():
                for need, slope in zip(needs, torch.autograd.grad(loss, (heads, neurons)), strict=True):
                    need.add_(slope.square())
            for gates, need, block in zip((heads, neurons), needs, (1, _BLOCK), strict=True):
                gates.data = _best(need * gates.data, share ** (done / rounds), block).float()
    return [[as_bits(one > 0), as_bits(two > 0)] for one, two in zip(heads, neurons, strict=True)]


def _best(need: Tensor, share: float, block: int) -> Tensor:
    """(layers, units): which stay. Each layer keeps whole blocks, and at least one."""
    ranked, order = need.sort(dim=1, descending=True)
    worth = torch.unflatten(ranked, 1, (-1, block)).sum(2)
    worth[:, 0] = torch.inf
    least = worth.flatten().topk(round(share * worth.numel())).values[-1]
    return order.argsort(dim=1) < block * (worth >= least).sum(1, keepdim=True)


def pruned(network: Network, kept: Kept) -> Network:
    """A copy with only the `kept` heads and neurons, of its encoder and of its adapters."""
    weights = {name: weight.detach() for name, weight in network.named_parameters() if weight.requires_grad}
    for name, dimension, stays in cuts(network.encoder.transformer.config, kept):
        adapter = f"encoder.adapted.base_model.model.{name}.lora_{'BA'[dimension]}.default.weight"
        weights[adapter] = weights[adapter][:, stays] if dimension else weights[adapter][stays]
    smaller = Network(network.pretrained, replace(network.shape, kept=kept))
    smaller.load_state_dict(weights, strict=False)
    return smaller
