"""The training loop of every network here."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor, nn

from aligner.batches import is_out_of_memory, runs
from aligner.errors import ModelError
from aligner.options import Options, Progress

Example = TypeVar("Example")

#: Batches are cut from this many batches' worth of shuffled examples, sorted by size: little padding, fresh company.
_POOL = 8
#: A batch goes through the network in parts of about this size, whose gradients add up.
_SIZE_AT_ONCE = 768


@dataclass(frozen=True, slots=True)
class Schedule:
    """AdamW, warmed up over a share of the steps and then decayed linearly, unless `decay` is off."""

    epochs: int
    batch_size: int = 16
    rate: float = 1e-3
    adapter_rate: float = 6e-4
    weight_decay: float = 0.01
    warm_up: float = 0.1
    decay: bool = True
    patience: int = 5


def fit(
    network: nn.Module,
    examples: Sequence[Example],
    loss_of: Callable[[list[Example]], Tensor],
    schedule: Schedule,
    options: Options,
    *,
    stage: str,
    size: Callable[[Example], int] = lambda example: 1,
    validate: Callable[[], float] | None = None,
) -> float | None:
    """Train `network` in place, and leave it in evaluation mode.

    `loss_of` gives the mean loss of some examples, and `size` what one takes of memory, in word pieces.
    `validate` scores the network after each epoch, higher being better. With it, training stops after
    `schedule.patience` epochs without gain, the best epoch's weights are restored, and its score is returned.
    """
    weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    groups = [
        {"params": [weight for name, weight in weights.items() if "lora_" not in name], "lr": schedule.rate},
        {"params": [weight for name, weight in weights.items() if "lora_" in name], "lr": schedule.adapter_rate},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)
    steps = schedule.epochs * math.ceil(len(examples) / schedule.batch_size)
    rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: _rate_factor(step, steps, schedule))
    shuffler = random.Random(options.seed)
    best_score, best_epoch, best_weights = None, 0, {}
    step, at_once = 0, _SIZE_AT_ONCE
    for epoch in range(schedule.epochs):
        network.train()
        for batch in _batches(examples, schedule.batch_size, size, shuffler):
            while (value := _gradient(optimizer, loss_of, list(runs(batch, size, at_once)))) is None:
                at_once = min(at_once, sum(map(size, batch))) // 2
            nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            rates.step()
            step += 1
            if not math.isfinite(value):
                raise ModelError(f"{stage} diverged at step {step} of {steps}. Try another seed.")
            options.progress(Progress(stage, step, steps, value))
        network.eval()
        if validate is None:
            continue
        with torch.no_grad():
            score = validate()
        if best_score is None or score > best_score:
            best_score, best_epoch = score, epoch
            best_weights = {name: weight.detach().clone() for name, weight in weights.items()}
        elif epoch - best_epoch >= schedule.patience:
            break
    network.load_state_dict(best_weights, strict=False)
    return best_score


def _gradient(
    optimizer: torch.optim.Optimizer, loss_of: Callable[[list[Example]], Tensor], parts: list[list[Example]]
) -> float | None:
    """The loss of a batch, whose gradient is left in the weights. None if memory ran out and smaller parts may fit."""
    optimizer.zero_grad()
    total = 0.0
    for part in parts:
        try:
            loss = loss_of(part) * (len(part) / sum(map(len, parts)))
            torch.autograd.backward(loss)
        except (MemoryError, RuntimeError) as error:
            if len(part) > 1 and is_out_of_memory(error):
                return None
            raise
        total += loss.item()
    return total


def _rate_factor(step: int, steps: int, schedule: Schedule) -> float:
    warm_steps = int(steps * schedule.warm_up)
    if step < warm_steps:
        return (step + 1) / warm_steps
    return (steps - step) / max(1, steps - warm_steps) if schedule.decay else 1.0


def _batches(
    examples: Sequence[Example], batch_size: int, size: Callable[[Example], int], shuffler: random.Random
) -> list[list[Example]]:
    shuffled = shuffler.sample(examples, len(examples))
    batches: list[list[Example]] = []
    for start in range(0, len(shuffled), batch_size * _POOL):
        pool = sorted(shuffled[start : start + batch_size * _POOL], key=size)
        batches.extend(pool[i : i + batch_size] for i in range(0, len(pool), batch_size))
    shuffler.shuffle(batches)
    return batches
