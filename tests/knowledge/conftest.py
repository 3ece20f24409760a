import pytest
from neo4j import GraphDatabase

from knowledge.stores import open_store
from tests.knowledge.samples import neo4j_settings


@pytest.fixture
def cypher():
    """Runs a query on the test server, which starts each test empty."""
    uri, *auth = neo4j_settings().values()
    with GraphDatabase.driver(uri, auth=tuple(auth)) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
        yield lambda query: [record.values() for record in driver.execute_query(query).records]


@pytest.fixture(params=["sqlite", "neo4j"])
def address(request, tmp_path):
    """The arguments of `open_store` for an empty store of each kind."""
    if request.param == "neo4j":
        request.getfixturevalue("cypher")
    return {"path": str(tmp_path / "graph.sqlite3"), **(neo4j_settings() if request.param == "neo4j" else {})}


@pytest.fixture
def store(address):
    with open_store(**address) as store:
        yield store


@pytest.fixture
def embedded(tmp_path):
    with open_store(tmp_path / "graph.sqlite3") as store:
        yield store
