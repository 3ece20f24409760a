import pytest
import torch

from aligner.batches import halving, is_out_of_memory, runs, sparing


def test_runs_are_bounded_by_size_and_a_larger_item_comes_alone():
    assert list(runs([9, 1, 3, 2, 3], int, 6)) == [[1, 2, 3], [3], [9]]


def test_running_out_of_memory_halves_the_work_and_keeps_the_order():
    def work(items):
        if len(items) > 2 or "huge" in items:
            raise MemoryError
        return [item * 2 for item in items]

    assert halving(work, range(7)) == [0, 2, 4, 6, 8, 10, 12]
    with pytest.raises(MemoryError):
        halving(work, [1, "huge"])


def test_torchs_own_refusal_is_known_and_another_error_is_not_tried_again():
    with pytest.raises(RuntimeError) as refusal:
        torch.empty(1 << 60, dtype=torch.uint8)
    assert is_out_of_memory(refusal.value)
    calls = []
    with pytest.raises(RuntimeError, match="size"):
        halving(lambda items: calls.append(items) or torch.ones(2) + torch.ones(3), [1, 2])
    assert len(calls) == 1


def test_a_large_part_keeps_only_its_input_and_has_the_same_gradient():
    part = torch.nn.Sequential(torch.nn.Linear(4, 64), torch.nn.Dropout(0.5), torch.nn.GELU(), torch.nn.Linear(64, 1))
    gradients, largest = [], []
    for large in (False, True):
        torch.manual_seed(0)
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda kept, sizes=sizes: sizes.append(kept.numel()) or kept, lambda kept: kept
        ):
            loss = sparing(large)(part, torch.ones(10, 4)).sum()
        gradients += torch.autograd.grad(loss, part[0].weight)
        largest.append(max(sizes))
    assert largest == [640, 40]
    assert torch.equal(*gradients)
