import csv

import pytest

from ists.links import Link
from ists.metric import evaluate
from ists.pairs import Pair
from ists.wa import read_for_scoring


def pair(*links, pair_id="1"):
    return Pair(pair_id, ("a", "b", "."), ("c", "d", "."), links=links)


EQUAL = Link((0,), (0,), "EQUI", 5)


def test_all_28_figures_of_the_official_scorer_are_matched(test_data):
    with (test_data / "scorer-cases/expected.tsv").open() as table:
        cases = list(csv.reader(table, delimiter="\t"))[1:]
    golds = {name: read_for_scoring(test_data / "semeval2016" / name) for name in {case[1] for case in cases}}
    assert len(cases) == 7
    for system, gold, *expected in cases:
        figures = evaluate(golds[gold], read_for_scoring(test_data / "scorer-cases" / system))
        assert [f"{figure:.4f}" for figure in figures] == expected, system


def test_tags_count_by_overlap_and_scores_by_distance():
    figures = evaluate([pair(Link((0,), (0,), "SPE1", 4, ("FACT",)))], [pair(Link((0,), (0,), "SPE1", 3))])
    assert figures == pytest.approx((1, 0.5, 0.8, 0.4))


def test_punctuation_and_unaligned_chunks_do_not_count():
    assert evaluate([pair(EQUAL, Link((2,), (2,), "EQUI", 5))], [pair(EQUAL, Link((1,), (), "NOALI"))]) == (1, 1, 1, 1)


def test_a_cell_written_twice_keeps_the_later_link():
    assert evaluate([pair(EQUAL)], [pair(EQUAL, Link((0,), (0,), "REL", 5))]).type == 0


def test_a_pair_on_one_side_only_counts_as_wrong():
    one, two = [pair(EQUAL)], [pair(EQUAL), pair(EQUAL, pair_id="2")]
    assert evaluate(one, two).ali == evaluate(two, one).ali == pytest.approx(2 / 3)


def test_no_pairs_score_zero():
    assert evaluate([], []) == (0, 0, 0, 0)
