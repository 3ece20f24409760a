"""A project's own edges, through `align`, in all three aligners."""

from dataclasses import replace

import pytest

from aligner.catalog import ENGLISH_METHODS
from aligner.loading import load_aligner
from benchmarks.glossary import read_cases
from ists.links import SCORES
from ists.pairs import Pair
from ists.tokens import tokenise
from knowledge.edges import Edge
from knowledge.graph import Graph
from knowledge.sources import CONCEPTNET
from knowledge.stores import open_store
from knowledge.tables import own_edge
from tests.aligner.examples import GOLD, pair

TYPES = {
    "Synonym": "EQUI",
    "FormOf": "EQUI",
    "IsA": "SPE1",
    "PartOf": "SPE1",
    "Antonym": "OPPO",
    "SimilarTo": "SIMI",
    "DistinctFrom": "SIMI",
    "RelatedTo": "REL",
    "DerivedFrom": "REL",
}


@pytest.fixture(scope="module", params=ENGLISH_METHODS)
def aligner(request):
    return load_aligner(request.param)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("graph") / "graph.sqlite3") as store:
        yield store


@pytest.fixture
def said(aligner, store):
    """Each link by its two texts, under a glossary of "start, relation, end" claims."""

    def said(example, *claims):
        (suggestion,) = aligner.align([example], Graph(store, [own_edge(*claim.split(", ")) for claim in claims]))
        for side in ("source", "target"):
            tokens = [token for each in suggestion.links for token in getattr(each.link, side)]
            assert len(tokens) == len(set(tokens))
        return {
            (
                " ".join(example.tokens1[i] for i in each.link.source),
                " ".join(example.tokens2[j] for j in each.link.target),
            ): each
            for each in suggestion.links
        }

    return said


def test_each_relation_decides_its_type_in_either_direction(aligner, store):
    graph = Graph(store, [own_edge(f"zorb {n}", relation, f"flem {n}") for n, relation in enumerate(TYPES)])
    pairs = [pair(f"It | shows | zorb {n}", f"It | shows | flem {n}") for n in range(len(TYPES))]
    forward = [each.links[-1] for each in aligner.align(pairs, graph)]
    assert [each.link.type for each in forward] == list(TYPES.values())
    assert all(each.link.score in SCORES[each.link.type] for each in forward)
    assert {(each.evidence[0].own, each.evidence[0].effect) for each in forward} == {(True, "decided")}
    assert aligner.align([pairs[2].swapped()], graph)[0].links[-1].link.type == "SPE2"


def test_an_edge_draws_together_chunks_that_the_model_linked_elsewhere(said):
    example = pair("The senate | likes | a dog", "A puppy | likes | the parliament")
    assert said(example, "senate, Antonym, puppy")["The senate", "A puppy"].link.type == "OPPO"


@pytest.mark.parametrize(
    ("one", "two", "types"),
    [
        ("no Lasix", "furosemide", {"OPPO"}),
        ("oral Lasix", "furosemide", {"SPE1"}),
        ("two Lasix tablets", "a furosemide injection", {"SIMI", "REL", "SPE1"}),
    ],
)
def test_where_more_differs_the_chunks_are_joined_and_the_label_weighs_the_rest(said, one, two, types):
    link = said(pair(f"He | got | {one}", f"He | got | {two}"), "Lasix, Synonym, furosemide")[one, two]
    assert link.link.type in types
    assert link.evidence[0].effect == "weighed"


def test_two_steps_are_followed_and_named(said):
    claims = "Lasix, Synonym, furosemide", "furosemide, IsA, diuretic"
    link = said(pair("He | takes | diuretics", "He | takes | Lasix"), *claims)["diuretics", "Lasix"]
    assert (link.link.type, link.evidence[0].text) == ("SPE2", "Lasix is a kind of diuretics, by way of furosemide")
    assert len(link.evidence[0].edges) == 2


def test_a_term_that_both_sentences_have_keeps_its_own_counterpart(said):
    links = said(pair("Aspirin | is | a painkiller", "Aspirin | is | cheap"), "aspirin, IsA, painkiller")
    assert links["Aspirin", "Aspirin"].link.type == "EQUI"


def test_the_model_never_cuts_a_term_and_given_chunks_that_do_are_joined(said):
    raw = Pair("1", tokenise("She wants a ride in the park today"), tokenise("She wants a zorb today"))
    assert ("a ride in the park", "a zorb") in said(raw, "ride in the park, Synonym, zorb")
    given = pair("He | has | shortness | of breath", "He | has | dyspnea")
    assert said(given, "shortness of breath, Synonym, dyspnea")["shortness of breath", "dyspnea"].link.type == "EQUI"


def test_a_term_in_raw_text_is_one_chunk(aligner, store):
    raw = Pair("1", tokenise("She wants a ride in the park"), tokenise("She sleeps"))
    graph = Graph(store, [own_edge("ride in the park", "IsA", "outing")])
    assert 4 in aligner.align([raw])[0].chunks1
    assert aligner.align([raw], graph)[0].chunks1 == (0, 1, 2)


def test_a_glossary_that_touches_nothing_changes_nothing(aligner, store):
    pairs = [*GOLD, replace(GOLD[0], chunks1=None, chunks2=None)]
    assert aligner.align(pairs, Graph(store, [own_edge("zorb", "IsA", "flem")])) == aligner.align(pairs)


@pytest.mark.parametrize("aligner", ["default"], indirect=True)
def test_an_imported_edge_does_not_decide_and_says_when_it_is_overruled(aligner, store):
    graph = Graph(
        store, [Edge.of("dog", "Antonym", "dogs", CONCEPTNET), Edge.of("rise", "Antonym", "fall", CONCEPTNET)]
    )
    pairs = [pair("A black dog | runs", "dogs | run"), pair("Prices | rise", "Prices | fall")]
    reasons = [one for each in aligner.align(pairs, graph) for link in each.links for one in link.evidence if one.edges]
    assert [(one.own, one.implies, one.effect) for one in reasons] == [
        (False, "OPPO", "overruled"),
        (False, "OPPO", "agrees"),
    ]


@pytest.mark.parametrize("aligner", ["default"], indirect=True)
def test_nineteen_in_twenty_pairs_from_several_fields_get_their_type(aligner, store):
    cases, edges = read_cases()
    suggestions = aligner.align([case.pair for case in cases], Graph(store, edges))
    assert len(cases) >= 200
    assert sum(case.is_met(each) for case, each in zip(cases, suggestions, strict=True)) >= 0.95 * len(cases)
