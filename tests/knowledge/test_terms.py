import pytest

from ists.tokens import tokenise
from knowledge.edges import normalise
from knowledge.terms import Terms, outermost, parts


def found(term, text):
    tokens = tokenise(text)
    return [" ".join(tokens[i] for i in each.tokens) for each in Terms([normalise(term)]).find(tokens)]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("shortness of breath", "Shortness of breath"),
        ("U.S.", "US"),
        ("US", "U.S."),
        ("p53", "P-53"),
        ("type-2", "type 2"),
        ("type 2 diabetes", "Type-2 diabetes"),
        ("heart attack", "heart attacks"),
        ("statins", "statin"),
        ("biopsy", "biopsies"),
        ("metastasis", "metastases"),
        ("clot off", "clotted off"),
        ("Crohn's disease", "Crohn 's disease"),
        ("El Niño", "El Nino"),
        ("401(k)", "401 ( k )"),
        ("out of", "out of"),
    ],
)
def test_a_term_is_found_as_people_write_it(term, written):
    assert found(term, f"We saw {written} again.") == [written]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("C++", "C"),
        ("CD4-", "CD4"),
        ("PM2.5", "PM25"),
        ("p5", "p53"),
        ("atrophy", "a trophy"),
        ("a b", "a, b"),
        ("...", "."),
    ],
)
def test_what_only_looks_like_a_term_is_not_found(term, text):
    assert found(term, text) == []


def test_irregular_forms_come_from_the_caller_and_nested_terms_can_be_left_out():
    every = Terms(["mouse", "field mouse"]).find(["field", "mice"], lambda word: {"mice": ["mouse"]}.get(word, []))
    assert [(each.term, each.exact) for each in every] == [("field mouse", False), ("mouse", False)]
    assert outermost(every) == every[:1]


@pytest.mark.parametrize(("one", "other"), [("かき", "かぎ"), ("ข้าว", "ข่าว"), ("कम", "काम")])
def test_marks_that_tell_words_apart_are_kept(one, other):
    assert parts(one) != parts(other)
