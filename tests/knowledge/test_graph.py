from hypothesis import given
from hypothesis import strategies as st

from knowledge.edges import normalise
from knowledge.graph import Graph
from tests.knowledge.samples import edge, fill


def test_terms_are_found_however_they_are_written(embedded):
    fill(embedded, edge("t_shirt", "IsA", "casual_wear"))
    assert [found.text for found in Graph(embedded).related("Casual  Wear", "T-Shirt")] == [
        "t shirt is a kind of casual wear"
    ]
    assert normalise("-5") != normalise("5")


@given(st.text("aZİ_- 9", max_size=8))
def test_a_normalised_term_stays_as_it_is(text):
    assert normalise(normalise(text)) == normalise(text)


def test_a_mute_silences_one_claim_in_every_source(embedded):
    kept = edge("cold", "RelatedTo", "hot")
    fill(embedded, edge("hot", "Synonym", "cold"), kept)
    fill(embedded, edge("cold", "Synonym", "hot"), source="ppdb")
    graph = Graph(embedded, muted=[edge("Hot", "Synonym", "Cold")])
    assert graph.related("hot", "cold") == graph.neighbours(["hot"]) == [kept]
    assert len(Graph(embedded).related("hot", "cold")) == 3


def test_own_edges_work_on_an_empty_store(embedded):
    own = edge("aspirin", "IsA", "drug", "project")
    graph = Graph(embedded, added=[own])
    assert graph.related("drug", "aspirin") == graph.neighbours(["drug", "aspirin"]) == [own]
    assert graph.related("aspirin", "dog") == graph.neighbours(["drug"], source="wordnet") == []
    assert graph.sources() == set()
