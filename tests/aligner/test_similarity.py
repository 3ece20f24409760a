from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aligner.similarity import similarity
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import PRESETS, SEMEVAL, preset, scheme_from


def pair_of(first, second, *links):
    return Pair("1", tuple(first.split()), tuple(second.split()), links=links)


def score(first, second, name, points, scheme=SEMEVAL):
    """Of "Dogs chase …", where only the last words differ."""
    pair = pair_of(f"Dogs chase {first}", f"Dogs chase {second}")
    last = Link(tuple(range(2, len(pair.tokens1))), tuple(range(2, len(pair.tokens2))), name, points)
    same = scheme.starting_from("EQUI")
    start = Link((0, 1), (0, 1), same.name, same.nearest_score(5))
    return similarity(replace(pair, links=(start, last)), scheme).score


def test_wholly_equivalent_sentences_score_five_and_unlinked_ones_nothing():
    assert similarity(pair_of("Cars stop .", "Automobiles halt", Link((0, 1), (0, 1), "EQUI", 5))).score == 5
    assert similarity(pair_of("Cars stop", "Prices rise")).score == 0


def test_the_score_falls_with_a_links_score_and_an_opposite_adds_nothing():
    scores = [score("cats", "birds", "REL", points) for points in (4, 3, 2, 1)]
    assert 5 > scores[0] > scores[1] > scores[2] > scores[3] == score("cats", "birds", "OPPO", 4)


def test_other_numbers_or_a_negation_cost_more_than_the_label_says():
    assert score("2 cats", "3 birds", "SIMI", 3) < score("2 cats", "2 birds", "SIMI", 3)
    assert score("no cats", "wild birds", "SIMI", 3) < score("big cats", "wild birds", "SIMI", 3)


def test_a_link_weighs_as_much_as_its_content_words():
    links = Link((0, 1), (0, 1), "EQUI", 5), Link((2, 3), (2, 3), "EQUI", 5), Link((4,), (4,), "EQUI", 5)
    full, light, stop = similarity(pair_of("Dogs bark at it .", "Dogs bark at it .", *links)).links
    assert full.points > 2 * light.points > stop.points == 0


def test_unlinked_words_cost_the_same_with_or_without_noali():
    pair = pair_of("Dogs bark at night", "Dogs bark", Link((0, 1), (0, 1), "EQUI", 5))
    bare, marked = similarity(pair), similarity(replace(pair, links=(*pair.links, Link((2, 3), (), "NOALI"))))
    assert bare.score == marked.score < 5
    assert bare.rest == marked.links[1:]


def test_labels_without_scores_count_by_the_type_that_they_start_from():
    scores = [
        score("cats", "pets", name, None, preset("nli")) for name in ("equivalent", "entails", "related", "contradicts")
    ]
    assert 5 == scores[0] > scores[1] > scores[2] > scores[3]


def test_a_labs_own_scores_are_read_on_its_own_scale():
    scheme = scheme_from({"name": "ours", "labels": [{"name": "match", "scores": [1, 2, 3]}]})
    best, middling = (similarity(pair_of("cats", "pets", Link((0,), (0,), "match", n)), scheme).score for n in (3, 2))
    assert best == 5 > middling > 0


def test_unchanged_text_counts_in_full_between_edits():
    scored = similarity(pair_of("We show it", "We prove it", Link((1,), (1,), "style")), preset("edits"))
    (unchanged,) = scored.rest
    assert (unchanged.link.source, unchanged.lost) == ((0, 2), 0)
    assert unchanged.points > 0 < scored.links[0].lost
    assert similarity(pair_of("We show it", "We show it"), preset("edits")).score == 5


def test_a_translation_is_not_marked_down_for_its_spelling():
    pair = pair_of("dogs bark", "perros ladran", Link((0,), (0,), "sure"), Link((1,), (1,), "sure"))
    assert similarity(pair, preset("words")).score < similarity(pair, preset("words"), ("en", "es")).score == 5


@st.composite
def linked_pairs(draw):
    scheme = preset(draw(st.sampled_from(PRESETS)))
    words = st.lists(st.sampled_from(["the", "dog", "cat", "not", "3", "40", ".", "狗"]), min_size=1, max_size=9)
    first, second = tuple(draw(words)), tuple(draw(words))
    sides = (st.sets(st.sampled_from(range(len(each))), max_size=3).map(tuple) for each in (first, second))
    labels = st.sampled_from([(each.name, points) for each in scheme.labels for points in each.scores or [None]])
    links = st.builds(lambda one, two, label: Link(one, two, *label), *sides, labels).filter(lambda it: any(it.sides))
    return Pair(None, first, second, links=tuple(draw(st.lists(links, max_size=6)))), scheme


@given(linked_pairs())
def test_the_shares_add_up_whichever_sentence_comes_first(drawn):
    pair, scheme = drawn
    scored = similarity(pair, scheme)
    shares = (*scored.links, *scored.rest)
    assert all(share.points >= 0 <= share.lost for share in shares)
    assert sum(share.points for share in shares) == pytest.approx(scored.score)
    assert sum(share.lost for share in shares) == pytest.approx(5 - scored.score)
    swapped = Pair(None, pair.tokens2, pair.tokens1, links=tuple(link.swapped(scheme) for link in pair.links))
    # People chose SPE1's and SPE2's scores a little differently, which shows where a label has none.
    assert similarity(swapped, scheme).score == pytest.approx(scored.score, abs=0.05)
