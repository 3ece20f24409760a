import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.errors import InputError
from ists.languages import languages_from, strange_languages
from ists.pairs import Pair
from ists.reading import ReadAs, read_pairs
from ists.tokens import tokenise

ENGLISH, SPANISH = (
    "Police seal off blast scene after bomb attack kills four",
    "La policía cerró el lugar de la explosión después del ataque",
)


@pytest.mark.parametrize(
    ("language", "tokens"),
    [
        ("zh", "今天|天气|很好|。"),
        ("ja", "私|は|東京|の|大学|で|勉強"),
        ("th", "ฉัน|ชอบ|กิน|ข้าว"),
        ("hi", "किताब| मेज़| पर| है|।"),
        ("fr", "Mon| bien-aimé| paie| 3,50| €|...| www.a.fr/b-c|,"),
        ("es", "¿|👩‍👩‍👧|Qué|?"),
    ],
)
def test_text_is_split_as_its_language_is(language, tokens):
    assert tokenise(tokens.replace("|", ""), language) == tuple(map(str.strip, tokens.split("|")))


@given(st.text(st.characters(exclude_categories=["Cs"])), st.sampled_from(["zh", "th", "ar", "de"]))
def test_no_character_is_changed_and_no_token_is_empty(text, language):
    tokens = tokenise(text, language)
    assert all(tokens) and "".join(tokens) == "".join(text.split())


def test_sentence_files_are_split_only_where_no_one_has(write):
    files = write("a.sent1.txt", "Fine day.\nFine day .\n"), write("a.sent2.txt", "今天天气很好。\n今天天气 很 好 。\n")
    pairs = read_pairs(files, read_as=ReadAs(languages=("en", "zh")))
    assert [pair.tokens2 for pair in pairs] == [("今天", "天气", "很好", "。"), ("今天天气", "很", "好", "。")]


def test_only_text_that_is_plainly_in_another_language_is_pointed_out():
    pairs = [Pair(None, tokenise(ENGLISH), tokenise(SPANISH))]
    assert [*strange_languages(pairs, ("en", "en"))] == ["Sentence 2 looks like Spanish (es), not English (en)."]
    assert [*strange_languages(pairs, ("en", "es"))] == []
    assert [*strange_languages([Pair(None, ("Taxi",), ("Hotel",))], ("de", "fr"))] == []


def test_a_language_is_named_by_its_code_in_either_case():
    assert languages_from("EN", "zh") == ("en", "zh")
    with pytest.raises(InputError, match="spanish"):
        languages_from("en", "spanish")
