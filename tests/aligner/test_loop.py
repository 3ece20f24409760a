import pytest
import torch

from aligner.errors import ModelError
from aligner.loop import Schedule, fit
from aligner.options import Options


def line():
    torch.manual_seed(0)
    network = torch.nn.Linear(1, 1)
    return network, lambda xs: (network(torch.tensor(xs)[:, None])[:, 0] - 2 * torch.tensor(xs)).square().mean()


def test_each_epoch_shows_every_example_once_and_the_network_learns():
    network, loss_of = line()
    seen, heard, examples = [], [], [x / 10 for x in range(-10, 11)]
    schedule, options = Schedule(30, batch_size=4, rate=0.1), Options(progress=heard.append)
    fit(network, examples, lambda xs: seen.extend(xs) or loss_of(xs), schedule, options, stage="Fitting")
    assert sorted(seen[:21]) == examples
    assert [progress.step for progress in heard] == list(range(1, heard[0].steps + 1))
    assert network.weight.item() == pytest.approx(2, abs=0.05)
    assert not network.training


def test_early_stopping_restores_the_best_epoch():
    network, loss_of = line()
    scores, weights = iter([0.1, 0.9, 0.5, 0.4, 1.0]), []

    def validate():
        weights.append(network.weight.item())
        return next(scores)

    best = fit(network, [1.0], loss_of, Schedule(9, rate=0.1, patience=2), Options(), stage="", validate=validate)
    assert (best, len(weights), network.weight.item()) == (0.9, 4, weights[1])


def test_a_diverging_run_is_an_error_and_not_a_broken_model():
    network, loss_of = line()
    with pytest.raises(ModelError, match="Fitting diverged"):
        fit(network, [float("nan")], loss_of, Schedule(1), Options(), stage="Fitting")


def test_running_out_of_memory_halves_the_parts_of_a_batch_and_learns_the_same():
    def learnt(most):
        network, loss_of = line()

        def limited(xs):
            if len(xs) > most:
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return loss_of(xs)

        fit(network, [x / 10 for x in range(16)], limited, Schedule(5, rate=0.1), Options(), stage="")
        return network.weight.item()

    assert learnt(3) == pytest.approx(learnt(16), abs=1e-5)
    with pytest.raises(torch.OutOfMemoryError):
        learnt(0)


def test_a_large_example_goes_through_the_network_alone():
    network, loss_of = line()
    parts = []
    fit(
        network,
        [1.0, 2000.0, 2.0],
        lambda xs: parts.append(xs) or loss_of(xs),
        Schedule(1),
        Options(),
        stage="",
        size=int,
    )
    assert parts == [[1.0, 2.0], [2000.0]]
