import pytest

from ists.chunks import are_valid, derive, spans, with_leftovers
from ists.links import Link


def test_spans_run_from_each_start_to_the_next():
    assert spans((0, 2), 5) == [range(2), range(2, 5)]


@pytest.mark.parametrize("chunks", [(), (1,), (0, 0), (0, 2, 1), (0, 3)])
def test_chunks_start_at_zero_rise_and_stay_inside_the_sentence(chunks):
    assert are_valid((0, 2), 3)
    assert not are_valid(chunks, 3)


def test_derived_chunks_end_wherever_the_links_change():
    assert derive([(0, 1, 4), (1, 2)], 7) == (0, 1, 2, 3, 4, 5)


def test_what_a_link_leaves_of_a_chunk_becomes_noali():
    link = Link((0,), (0,), "EQUI", 5)
    assert with_leftovers([link], spans((0,), 2), spans((0, 1), 2)) == (
        link,
        Link((1,), (), "NOALI"),
        Link((), (1,), "NOALI"),
    )
