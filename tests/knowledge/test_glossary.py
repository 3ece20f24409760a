import pytest

from ists.errors import InputError
from knowledge.glossary import Glossary
from knowledge.tables import own_edge, read_edges

CLAIMS = ("a Synonym b", "b IsA c", "c IsA d", "d IsA e", "x IsA c", "b Antonym y", "a Synonym z", "z Antonym b")
GLOSSARY = Glossary([own_edge(*claim.split()) for claim in CLAIMS])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a", "c", ("IsA", True)),
        ("c", "a", ("IsA", False)),
        ("b", "d", ("IsA", True)),
        ("b", "z", ("Antonym", True)),  # What is said outright beats two Synonyms.
        ("b", "e", None),
        ("b", "x", None),
        ("a", "y", None),
        ("a", "a", None),
    ],
)
def test_synonyms_and_kinds_are_followed_through_two_steps_and_no_further(first, second, expected):
    route = GLOSSARY.route(first, second)
    assert (route and route[:2]) == expected


def test_a_table_needs_no_header_and_its_faults_are_named_by_line(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("Lasix,means the same as,furosemide\n")
    assert read_edges(path) == [own_edge("lasix", "Synonym", "furosemide")]
    path.write_text("start,relation,end\na,Likes,b\na,IsA,A\n")
    with pytest.raises(InputError, match=r"(?s)terms.csv, line 2: .Likes. is not.*line 3: An edge needs two different"):
        read_edges(path)
    with pytest.raises(InputError, match="No such file"):
        read_edges(tmp_path / "missing.csv")
