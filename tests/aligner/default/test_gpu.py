"""The network on CUDA. Features are left blank, so that this needs no parser."""

import numpy as np
import pytest
import torch

from aligner.batches import halving
from aligner.default.beliefs import believe
from aligner.default.features import FEATURES, pieces
from aligner.default.lessons import Lesson
from aligner.default.model import load_frozen, save_network
from aligner.default.network import Network, Shape
from aligner.default.training import Recipe, batch_loss, teach
from aligner.encoder.adapted import DEFAULT_ENCODER
from aligner.encoder.hub import Pretrained
from aligner.loop import Schedule
from aligner.options import Options
from aligner.synthetic import joined
from benchmarks.distillation_pruning import most_needed, pruned
from tests.aligner.examples import GOLD

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")]


def blank(pairs):
    return [np.zeros((len(pair.spans1), len(pair.spans2), len(FEATURES)), dtype=np.float32) for pair in pairs]


def lessons(pairs):
    return [Lesson(*each) for each in zip(pairs, blank(pairs), strict=True)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model of the shipped one's kind, pruned and with a tagger, that has learnt the gold and one long pair."""
    torch.manual_seed(0)
    recipe, folder = Recipe(Schedule(epochs=60)), tmp_path_factory.mktemp("model")
    whole = Network(Pretrained.named(DEFAULT_ENCODER), Shape(len(FEATURES), chunks=True))
    network = pruned(whole, most_needed(whole, lambda: [batch_loss(whole, lessons(GOLD), [True] * 4, recipe)], 0.7))
    assert all(weight.is_cuda for weight in network.parameters())
    teach(network, [[each] for each in lessons([*GOLD, joined(GOLD * 9)])], recipe, Options())
    save_network(network, folder)
    return folder


@pytest.fixture(scope="module")
def network(folder):
    return load_frozen(folder)


def test_it_learns_links_and_chunks(network):
    assert np.array_equal(believe(network, GOLD, blank(GOLD))[0].linked > 0.5, np.eye(3))
    [logits] = network.tagger.logits(network.encoder.read([pieces(GOLD[0], network.encoder, show_chunks=False)]))
    assert (logits[1:7] > 0).tolist() == [i in GOLD[0].chunks1 for i in range(1, 7)]


def test_a_result_does_not_depend_on_the_batch(network):
    for pair, together in zip(GOLD, believe(network, GOLD, blank(GOLD)), strict=True):
        assert np.allclose(believe(network, [pair], blank([pair]))[0].labels, together.labels, atol=1e-4)


def test_running_out_of_memory_halves_the_batch(network):
    pairs, sizes = [joined(GOLD * 2)] * 64, []

    def read(some):
        sizes.append(len(some))
        return [each.linked > 0.5 for each in believe(network, some, blank(some))]

    [expected] = read(pairs[:1])
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 100e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.get_device_properties().total_memory)
    try:
        said = halving(read, pairs)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert sizes[:3] == [1, 64, 32]
    assert [np.array_equal(each, expected) for each in said] == [True] * 64
