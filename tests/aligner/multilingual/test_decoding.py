import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aligner.multilingual.decoding import decoded
from aligner.multilingual.training import gold_cells
from ists.link_rules import fault
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Unit
from ists.scheme_files import preset

sentences = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=14).map(tuple)


def edits(one, two, *cells):
    pair = Pair("1", tuple(one.split()), tuple(two.split())).by_word()
    linked = 0.9 * np.equal.outer(*(np.array([*map(str.lower, side)]) for side in (pair.tokens1, pair.tokens2)))
    for cell in cells:
        linked[cell] = 0.9
    links = (each.link for each in decoded(pair, linked, Unit.RUNS).links)
    return [(" ".join(pair.tokens1[i] for i in x.source), " ".join(pair.tokens2[j] for j in x.target)) for x in links]


@pytest.mark.parametrize(
    ("one", "two", "cells", "found"),
    [
        ("It works", "It works", [], []),
        ("It has run", "It had run", [], [("has", "had")]),
        ("The tide turns", "Yet the tide turns", [], [("", "Yet")]),
        ("the tide", "The tide", [], [("the", "The")]),
        ("We a b c show it", "We prove d e f g it", [(4, 1)], [("show", "prove"), ("a b c", ""), ("", "d e f g")]),
    ],
)
def test_edits_are_the_runs_that_changed(one, two, cells, found):
    assert edits(one, two, *cells) == found


@given(sentences, sentences, st.integers(0, 99))
def test_whatever_the_model_believes_the_edits_are_valid_and_leave_identical_text(one, two, seed):
    pair = Pair("1", one, two).by_word()
    linked = np.random.default_rng(seed).random((len(one), len(two)), dtype=np.float32) ** 4
    links = [each.link for each in decoded(pair, linked, Unit.RUNS).links]
    assert not any(fault(link, preset("edits")) for link in links)
    taken = [[token for link in links for token in link.sides[side]] for side in (0, 1)]
    assert all(len(tokens) == len({*tokens}) for tokens in taken)
    left1, left2 = (
        [w for i, w in enumerate(words) if i not in gone] for words, gone in zip((one, two), taken, strict=True)
    )
    assert sorted(left1) == sorted(left2)


def test_gold_edits_teach_their_blocks_and_the_words_that_stayed():
    pair = Pair("1", ("a", "b", "c"), ("x", "y", "c"), links=(Link((0,), (0, 1), "style"), Link((1,), (), "content")))
    assert gold_cells(pair.by_word(), preset("edits")).tolist() == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]
