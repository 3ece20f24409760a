from dataclasses import replace

import numpy as np
import pytest
import torch

from aligner.device import device, stack
from aligner.pointer.decoding import point
from aligner.pointer.features import Example, batch
from aligner.pointer.network import CONFIGURATIONS, PointerNetwork
from tests.aligner.examples import GOLD

WIDTH = 32


def example(n, m, seed=0):
    generator = np.random.default_rng(seed)
    x, y = (generator.normal(size=(chunks, WIDTH)).astype(np.float32) for chunks in (n, m))
    return Example(GOLD[0], x, y, *np.zeros((2, n, m), dtype=np.float32))


def network(name, **changes):
    torch.manual_seed(0)
    return PointerNetwork(WIDTH, replace(CONFIGURATIONS[name], **changes)).to(device()).eval()


def plan(net, *examples):
    return net(batch(examples)).exp().detach().cpu().numpy()


def test_with_sinkhorn_rows_and_columns_sum_to_one_but_for_phis():
    (found,) = plan(network("M2"), example(3, 5))
    assert found[:-1].sum(axis=1) == pytest.approx(1, abs=0.01)
    assert found[:, :-1].sum(axis=0) == pytest.approx(1, abs=1e-5)


def test_without_sinkhorn_only_rows_sum_to_one():
    (found,) = plan(network("M1"), example(3, 5))
    assert found[:-1].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert found[:, :-1].sum(axis=0) != pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("name", ["M1", "M4"])
def test_padding_changes_neither_probabilities_nor_loss(name):
    net, small, large = network(name), example(2, 3), example(5, 4, seed=1)
    assert plan(net, small, large)[0][np.ix_([0, 1, 5], [0, 1, 2, 4])] == pytest.approx(plan(net, small)[0], abs=1e-5)
    golds = [np.eye(2, 3), np.eye(5, 4)]
    apart = [net.loss(batch([each]), stack([gold])).item() for each, gold in zip((small, large), golds, strict=True)]
    assert net.loss(batch([small, large]), stack(golds)).item() == pytest.approx(np.mean(apart), abs=1e-4)


def test_a_rule_raises_its_cell_the_more_the_greater_rho_is():
    plain = example(3, 3)
    ruled = plain._replace(rules=np.diag([0, 1, 0]).astype(np.float32))
    probabilities = [plan(network("M4", rho=rho), ruled)[0, 1, 1] for rho in (0, 1, 2, 4)]
    assert probabilities[0] == plan(network("M4"), plain)[0, 1, 1]
    assert (np.diff(probabilities) > 0).all()


def test_only_the_one_way_pointer_sends_two_chunks_to_one():
    twins = example(2, 1)
    twins = twins._replace(x=np.repeat(twins.y, 2, axis=0))
    assert [link.source for link in point(network("M1"), twins)] == [(0, 1)]
    assert [len(link.source) for link in point(network("M2"), twins)] == [1]
