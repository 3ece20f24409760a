import socket

import pytest
from neo4j.exceptions import ConstraintError

from knowledge.edges import Sense, Synset
from knowledge.store import StoreUnavailable
from knowledge.stores import open_store
from tests.knowledge.samples import edge, fill, neo4j_settings

DOG, HOT = edge("dog", "IsA", "animal"), edge("hot", "Antonym", "cold")


@pytest.fixture
def neo4j(cypher):
    with open_store("", **neo4j_settings()) as store:
        yield store


def test_terms_are_unique_and_relationships_are_typed(neo4j, cypher):
    fill(neo4j, DOG)
    assert cypher("MATCH (a)-[r:IsA]->(b) RETURN a.text, b.text, r.source") == [["dog", "animal", "conceptnet"]]
    with pytest.raises(ConstraintError):
        cypher("CREATE (:LigatureTerm {text: 'dog'})")


def test_replaced_and_abandoned_imports_leave_nothing_behind_and_other_data_is_left_alone(neo4j, cypher):
    cypher("CREATE (:Term {text: 'mine'}), (:Thing)-[:Mine {source: 'conceptnet', generation: 0}]->(:Thing)")
    fill(neo4j, DOG, Synset("1-n", ("dog",)), Sense("dog", "1-n", 0))
    with pytest.raises(ZeroDivisionError):
        fill(neo4j, edge("cat", "IsA", "animal"), progress=lambda written: 1 / 0)
    fill(neo4j, HOT)
    assert cypher("MATCH ()-[r]->() RETURN type(r) ORDER BY type(r)") == [["Antonym"], ["Mine"]]
    assert cypher("MATCH (n:Term|LigatureTerm|LigatureSynset) RETURN n.text ORDER BY n.text") == [
        ["cold"],
        ["hot"],
        ["mine"],
    ]


def test_of_two_imports_of_one_source_the_later_wins(neo4j):
    with pytest.raises(StoreUnavailable, match="later import"):
        fill(neo4j, DOG, progress=lambda written: fill(neo4j, HOT))
    assert neo4j.neighbours(["dog", "hot"]) == [HOT]


def test_imports_of_two_sources_can_overlap(neo4j):
    other = HOT._replace(source="ppdb")
    fill(neo4j, DOG, progress=lambda written: fill(neo4j, other, source="ppdb"))
    assert sorted(neo4j.neighbours(["dog", "hot"])) == [other, DOG]


def test_a_wrong_password_is_named_and_not_shown():
    with open_store("", **{**neo4j_settings(), "neo4j_password": "not-this-one"}) as store:
        with pytest.raises(StoreUnavailable, match="refused the user name or password") as error:
            store.counts()
        assert "not-this-one" not in str(error.value)


@pytest.mark.parametrize("uri", ["bolt://{}", "neo4j://{}", "http://{}", "{}", "bolt://me:secret@{}", "bolt://{}x"])
def test_a_server_that_is_down_or_misnamed_is_unavailable(uri):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with open_store("", neo4j_uri=uri.format(f"127.0.0.1:{reserved.getsockname()[1]}")) as store:
            with pytest.raises(StoreUnavailable, match=r"Neo4j at .*127\.0\.0\.1") as error:
                store.between({"dog": ["animal"]})
            assert "secret" not in str(error.value)
