"""The network on CUDA. Features are left blank, so that this needs no spaCy."""

import numpy as np
import pytest
import torch

from aligner.default.beliefs import believe
from aligner.default.features import FEATURES
from aligner.default.lessons import Lesson
from aligner.default.network import Network, Shape
from aligner.default.training import Recipe, teach
from aligner.encoder.adapted import DEFAULT_ENCODER
from aligner.encoder.hub import Pretrained
from aligner.loop import Schedule
from aligner.options import Options
from tests.aligner.examples import GOLD

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")]


def test_the_network_learns_on_the_gpu_and_a_result_does_not_depend_on_the_batch():
    torch.manual_seed(0)
    network = Network(Pretrained.named(DEFAULT_ENCODER), Shape(len(FEATURES)))
    assert all(weight.is_cuda for weight in network.parameters())
    features = [np.zeros((len(pair.spans1), len(pair.spans2), len(FEATURES)), dtype=np.float32) for pair in GOLD]
    teach(
        network, [[Lesson(*each)] for each in zip(GOLD, features, strict=True)], Recipe(Schedule(epochs=60)), Options()
    )
    network.encoder.freeze()
    together = believe(network, GOLD, features)
    assert np.array_equal(together[0].linked > 0.5, np.eye(3))
    for pair, cells, expected in zip(GOLD, features, together, strict=True):
        assert np.allclose(believe(network, [pair], [cells])[0].labels, expected.labels, atol=1e-4)
