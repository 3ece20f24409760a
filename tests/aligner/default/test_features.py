import numpy as np
import pytest

from aligner.default.features import FEATURES, cell_features, swapped_features, with_edges_dropped
from knowledge.edges import Edge
from knowledge.graph import Graph
from knowledge.sources import PROJECT
from knowledge.stores import open_store
from tests.aligner.examples import pair

PAIR = pair("A black dog | runs | in 2 parks", "An animal | is not running")


@pytest.fixture
def graph(tmp_path):
    return Graph(open_store(tmp_path / "graph.sqlite3"), added=[Edge.of("dog", "IsA", "animal", PROJECT)])


def test_swapping_features_is_the_same_as_computing_them_for_the_swapped_pair(graph):
    (forward, backward), _ = cell_features([PAIR, PAIR.swapped()], graph)
    assert forward[0, 0, FEATURES.index("R1 IsA>")] == 1
    assert np.allclose(swapped_features(forward), backward, atol=1e-6)


def test_dropping_edges_gives_the_full_graph_or_an_empty_one_and_touches_nothing_else(graph):
    ([full], _), ([empty], _) = cell_features([PAIR], graph), cell_features([PAIR], None)
    generator = np.random.default_rng(0)
    assert {with_edges_dropped(full, generator).tobytes() for _ in range(30)} == {full.tobytes(), empty.tobytes()}
