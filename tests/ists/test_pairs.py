import pytest

from ists.links import Link
from ists.pairs import Pair


def test_swapping_moves_tokens_chunks_and_links():
    pair = Pair("1", ("a", "b"), ("c",), (0, 1), (0,), (Link((1,), (0,), "SPE1", 4),))
    assert pair.swapped() == Pair("1", ("c",), ("a", "b"), (0,), (0, 1), (Link((0,), (1,), "SPE2", 4),))


def test_a_pair_without_chunks_has_no_spans():
    with pytest.raises(ValueError, match="Pair 7 has not been chunked"):
        _ = Pair("7", ("a",), ("b",)).spans1
