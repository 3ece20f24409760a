import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.lexical import FEATURES, chunk_features, normalise, phrase_features
from ists.pairs import Pair


def features(text1, text2):
    pair = Pair("1", tuple(text1.split()), tuple(text2.split()), (0,), (0,))
    return dict(zip(FEATURES, chunk_features(pair)[0, 0], strict=True))


@pytest.mark.parametrize(
    "spellings", [("US", "U.S.", "USA", "U.S.A"), ("Two", "2"), ("Café", "cafe"), ("n't", "Not"), ("1,000", "1000")]
)
def test_spellings_of_a_word_share_one_form(spellings):
    assert len({normalise(spelling) for spelling in spellings}) == 1


def test_different_numbers_stay_different():
    assert len({normalise(number) for number in ("1.5", "15", "1,5")}) == 3


def test_features_have_the_values_of_their_definitions():
    found = features("the two black dogs", "2 black dog .")
    assert found["common_words"] == pytest.approx(2 / 3.5)
    assert found["edit2"] == pytest.approx((1 + 1 + 0.75) / 3)
    assert found["bigrams"] == pytest.approx(1 / np.sqrt(3 * 2))
    assert found["length_difference"] == pytest.approx(1 / 7)
    assert (found["same"], found["same_number"], found["negation_differs"]) == (0, 1, 0)


def test_negation_counts_only_when_one_side_has_it():
    assert features("is n't", "is")["negation_differs"] == 1
    assert features("is n't", "is never")["negation_differs"] == 0


def test_a_phrase_may_skip_tokens():
    found = phrase_features(["picks", "it", "up"], ["picks", "up"], [(0, 2), (0, 1)], [(0, 1)])
    assert found[:, 0, FEATURES.index("same")].tolist() == [1, 0]


sentences = st.lists(st.text(min_size=1, max_size=4), min_size=1, max_size=5).map(tuple)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(sentences, sentences)
def test_any_text_gives_bounded_features_that_mirror_when_sentences_swap(tokens1, tokens2):
    pair = Pair("1", tokens1, tokens2, tuple(range(0, len(tokens1), 2)), (0,))
    forward, backward = chunk_features(pair), chunk_features(pair.swapped())
    assert np.abs(forward).max() <= 1 + 1e-6
    assert np.allclose(forward[..., FEATURES.index("edit1")], backward[..., FEATURES.index("edit2")].T)
