import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aligner.cells import gold
from aligner.default.beliefs import Beliefs
from aligner.default.decoding import Decoding, decode, label, sides_probability
from aligner.labels import LABELS
from tests.aligner.examples import GOLD, pair


def certain_of(pair):
    cells = gold(pair)
    return Beliefs(cells.linked, cells.weight / cells.full_weight, cells.labels, cells.modifiers)


def beliefs(linked, labels=None):
    linked = np.array(linked, dtype=np.float32)
    labels = [(labels or {("EQUI", 5): 1}).get(one, 0.0) for one in LABELS]
    return Beliefs(linked, np.ones_like(linked), np.tile(labels, (*linked.shape, 1)), np.zeros((*linked.shape, 2)))


@pytest.mark.parametrize("example", [*GOLD, *(example.swapped() for example in GOLD)])
def test_certain_beliefs_decode_to_the_gold_they_came_from(example):
    believed = certain_of(example)
    links = {label(example, believed, sides).link for sides in decode(example, believed, Decoding())}
    assert links == set(example.links)


def test_swapping_beliefs_is_the_same_as_swapping_the_pair():
    for found, expected in zip(certain_of(GOLD[0]).swapped(), certain_of(GOLD[0].swapped()), strict=True):
        assert np.array_equal(found, expected)


def test_one_to_one_decoding_leaves_out_part_of_a_larger_link():
    links = decode(GOLD[1], certain_of(GOLD[1]), Decoding(many_to_many=False))
    assert [(len(source), len(target)) for source, target in links] == [(1, 1)] * 3


def test_an_unlikely_cell_is_left_unaligned():
    assert decode(pair("a | b", "a | c"), beliefs([[0.9, 0], [0, 0.3]]), Decoding()) == [((0,), (0,))]


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 999))
def test_no_chunk_is_in_two_links(n, m, seed):
    linked = np.random.default_rng(seed).random((n, m))
    links = decode(pair("|".join("a" * n), "|".join("b" * m)), beliefs(linked), Decoding())
    for side in (0, 1):
        used = [chunk for link in links for chunk in link[side]]
        assert len(used) == len(set(used))


def test_the_label_earns_the_most_credit_even_if_another_is_likelier():
    believed = beliefs(
        [[1]], {("EQUI", 5): 0.35, ("SIMI", 2): 0.2, ("SIMI", 3): 0.2, ("SIMI", 4): 0.2, ("REL", 2): 0.05}
    )
    link, probability, alternatives = label(pair("a", "b"), believed, ((0,), (0,)))
    assert (link.type, link.score, probability) == ("SIMI", 3, pytest.approx(0.2))
    assert [(one.type, one.score, one.probability) for one in alternatives] == [("EQUI", 5, 0.35), ("REL", 2, 0.05)]


def test_a_rival_in_its_row_lowers_a_links_probability():
    linked = np.array([[0.9, 0.5], [0.0, 0.7]])
    assert sides_probability(linked, ((0,), (0,))) == pytest.approx(0.45)
