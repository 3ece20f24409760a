import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ists.reading import read_pairs
from ists.tokens import letters, tokenise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The dog's bowl isn't full.", "The dog 's bowl is n't full ."),
        (
            "Dr. Lee left the U.S. at 11:42, with $1,000.50 (5%).",
            "Dr. Lee left the U.S. at 11:42 , with $ 1,000.50 ( 5 % ) .",
        ),
        ('"Well-known," she said--twice...', '" Well-known , " she said -- twice ...'),
        ("“It’s the cats’ café!”", "“ It ’s the cats ’ café ! ”"),
        ("N. Korea meets terminal A.", "N. Korea meets terminal A ."),
        ("See (https://example.org/a?b=1,2).", "See ( https://example.org/a?b=1,2 ) ."),
        ("Fixed👩‍🔧👍🏽 cafe\u0301\nnow", "Fixed 👩‍🔧 👍🏽 cafe\u0301 now"),
        ("a \u200b the\u200b co\u00adop\u200d\ufeff one\u200btwo \u200c", "a the coop one two"),
        ("می\u200cروم", "می\u200cروم"),
        ("a <==> b // c", "a <==> b // c"),
    ],
)
def test_text_is_split_as_the_official_data_is(text, tokens):
    assert " ".join(tokenise(text)) == tokens


@settings(max_examples=200)
@given(st.text() | st.text("an't.s’,:1 $%(-\"U"))
def test_only_spacing_is_lost(text):
    tokens = tokenise(text)
    assert all(map(letters, tokens))
    assert letters("".join(tokens)) == letters(text)
    assert not text.isprintable() or "".join(tokens) == "".join(text.split())


def test_official_sentences_keep_their_tokens(test_data):
    pairs = read_pairs(list(test_data.glob("semeval2016/STSint.input.[hi]*.sent?.txt")))
    kept = [tokenise(" ".join(tokens)) == tokens for pair in pairs for tokens in (pair.tokens1, pair.tokens2)]
    assert sum(kept) / len(kept) > 0.999
