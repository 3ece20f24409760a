"""Batches that fit in memory: counted by the size of what is in them, and halved if that is still too much."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import torch
from torch.utils.checkpoint import checkpoint

from aligner.device import release_freed_memory

Item = TypeVar("Item")
Result = TypeVar("Result")


def runs(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """The items from small to large, in lists whose sizes add up to `most` or less. A larger item comes alone."""
    run: list[Item] = []
    total = 0
    for item in sorted(items, key=size):
        if run and total + size(item) > most:
            yield run
            run, total = [], 0
        run.append(item)
        total += size(item)
    if run:
        yield run


def is_out_of_memory(error: BaseException) -> bool:
    """torch says so with a RuntimeError, in other words on a CPU than on a GPU."""
    said = any(words in str(error) for words in ("out of memory", "can't allocate memory", "bad_alloc"))
    return isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and said)


def halving(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """`work(items)` or, if memory runs out, the same for each half. It fails only when a single item is too much."""
    try:
        return work(items)
    except (MemoryError, RuntimeError) as error:
        if len(items) < 2 or not is_out_of_memory(error):
            raise
    # Only here has the error let go of the tensors in its traceback.
    middle = len(items) // 2
    return halving(work, items[:middle]) + halving(work, items[middle:])


def sparing(large: bool) -> Callable[..., Any]:
    """Calls a part of a network. A `large` part is worked out again for its gradient, so nothing in it is kept."""
    return _checkpointed if large and torch.is_grad_enabled() else operator.call


def _checkpointed(part: Callable[..., Any], *arguments: Any) -> Any:
    def run(*arguments: Any) -> Any:
        release_freed_memory()
        return part(*arguments)

    return checkpoint(run, *arguments, use_reentrant=False)
