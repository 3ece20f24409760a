from ists.links import Link
from ists.pairs import Pair
from ists.suggestions import Alternative, Evidence, SuggestedLink, Suggestion

LINK = Link((0,), (0,), "SIMI", 3)


def test_an_applied_suggestion_covers_every_token():
    pair = Suggestion((0, 1), (0,), (SuggestedLink(LINK, 0.9),), 0.8).applied_to(Pair("1", ("cats", "nap"), ("dogs",)))
    assert (pair.chunks1, pair.links) == ((0, 1), (LINK, Link((1,), (), "NOALI")))


def test_a_suggested_link_as_json_is_a_link_with_its_reasons():
    data = SuggestedLink(LINK, 0.12345, (Alternative("REL", 2, 0.1),), (Evidence("R1", "Both are pets"),)).to_json()
    assert Link.from_json(data) == LINK
    assert data["confidence"] == 0.123
    assert (data["alternatives"][0]["type"], data["evidence"][0]["text"]) == ("REL", "Both are pets")
