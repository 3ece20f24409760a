from aligner import parsing
from ists.pairs import Pair


def test_parses_keep_the_pairs_tokens_and_form_one_tree():
    pair = Pair("1", ("U.S.-led", "dogs", "can't", "run", ".", "Cats", "sleep", "."), ("Hello",))
    (parsed,) = parsing.parse([pair])
    assert tuple(token.text for token in parsed.doc1) == pair.tokens1
    assert parsed.doc1[1].lemma_ == "dog"
    assert sum(token.head == token for token in parsed.doc1) == 1
    assert parsed.swapped().doc1.text.strip() == "Hello"
