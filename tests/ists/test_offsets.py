import pytest
from hypothesis import given, strategies

from ists.offsets import side_spans, token_spans
from ists.tokens import letters, tokenise


def pieces(text, tokens):
    return [text[start:end] for start, end in token_spans(text, tokens)]


@given(strategies.text("ab'.,é🙂犬 \t\n\u00a0\u00ad\u200b\u200d\ufeff"), strategies.sampled_from(["en", "zh"]))
def test_the_offsets_cut_each_token_out_of_the_text(text, language):
    tokens = tokenise(text, language)
    spans = token_spans(text, tokens)
    assert [letters(text[start:end]) for start, end in spans] == [*map(letters, tokens)]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)


def test_offsets_count_code_points_in_the_text_as_typed():
    assert token_spans(" 🙂 The  dog's\n", ["🙂", "The", "dog", "'s"]) == [(1, 2), (3, 6), (8, 11), (11, 13)]


def test_a_token_may_be_spaced_otherwise_than_its_text():
    assert pieces("New\u00a0 York New York", ["New York", "New York"]) == ["New\u00a0 York", "New York"]
    assert pieces("co\u00adop\u200b coop", ["coop", "coop"]) == ["co\u00adop", "coop"]
    assert pieces("NewYork 1 000", ["New York", "1000"]) == ["NewYork", "1 000"]
    assert pieces("ab c", ["a", " ", "b", "c"]) == ["a", "", "b", "c"]


@pytest.mark.parametrize("tokens", [["a", "c"], ["a", "b"], ["a", "b", "c", "d"], ["b", "a", "c"]])
def test_tokens_that_do_not_spell_the_text_are_refused(tokens):
    with pytest.raises(ValueError, match="text"):
        token_spans("a b c", tokens)


def test_a_side_has_a_span_for_each_run_of_tokens():
    spans = token_spans("turn the  lights off", ["turn", "the", "lights", "off"])
    assert side_spans([3, 0], spans) == [(0, 4), (17, 20)]
    assert side_spans([1, 2], spans) == [(5, 16)]
    assert side_spans([], spans) == []
