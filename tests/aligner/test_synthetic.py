import pytest
from hypothesis import given
from hypothesis import strategies as st

from aligner.synthetic import joined, made_up_pairs, pair_of, recombined
from ists.chunks import are_valid
from ists.pairs import MAX_TOKENS
from tests.aligner.examples import GOLD


def chunks(pair):
    sides = (pair.tokens1, pair.spans1), (pair.tokens2, pair.spans2)
    return [tuple(tokens[span.start : span.stop] for span in spans) for tokens, spans in sides]


@pytest.mark.parametrize("seed", range(5))
def test_new_pairs_are_made_of_the_given_chunks_have_no_gold_and_never_repeat(seed):
    made = recombined(GOLD, 20, seed)
    assert made == recombined(GOLD, 20, seed) != recombined(GOLD, 20, seed + 1)
    assert len({frozenset(chunks(pair)) for pair in [*GOLD, *made]}) == len(GOLD) + 20
    given = {chunk for pair in GOLD for sentence in chunks(pair) for chunk in sentence}
    assert {chunk for pair in made for sentence in chunks(pair) for chunk in sentence} <= given
    assert all(pair.links is None for pair in made)


def test_drawing_ends_when_the_pairs_allow_nothing_new():
    assert recombined([pair_of([["."]], [["."]])], 10, 0) == []


def test_no_sentence_grows_past_the_limit():
    long = pair_of([["dog"]] * MAX_TOKENS, [["a", "big", "dog"]])
    made = recombined([long], 50, 0)
    assert max(len(tokens) for pair in made for tokens in (pair.tokens1, pair.tokens2)) <= MAX_TOKENS


@given(st.integers(0, 10_000))
def test_made_up_pairs_are_well_chunked_varied_and_repeatable(seed):
    pairs = made_up_pairs(30, seed)
    assert all(are_valid(p.chunks1, len(p.tokens1)) and are_valid(p.chunks2, len(p.tokens2)) for p in pairs)
    assert len({pair.tokens1 for pair in pairs}) > 25
    assert pairs == made_up_pairs(30, seed)


def test_joined_pairs_keep_their_chunks_and_links():
    def said(pair):
        return [([pair.tokens1[i] for i in k.source], [pair.tokens2[j] for j in k.target], k.label) for k in pair.links]

    long = joined(GOLD)
    assert said(long) == [link for pair in GOLD for link in said(pair)]
    assert chunks(long) == [sum((chunks(pair)[side] for pair in GOLD), ()) for side in (0, 1)]
