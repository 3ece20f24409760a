import socket

import pytest

from annotate.graph.store import current_store
from tests.knowledge.samples import edge, fill


@pytest.fixture(autouse=True)
def store(settings, tmp_path):
    """An empty graph for each test."""
    settings.LIGATURE_HOME = tmp_path
    with current_store() as store:
        yield store


@pytest.fixture
def filled(store):
    fill(
        store,
        edge("waziristan", "PartOf", "pakistan"),
        edge("pakistan", "IsA", "country"),
        edge("pakistan", "Synonym", "india"),
    )


@pytest.fixture
def neo4j_down(settings, store):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        settings.NEO4J_URI = f"bolt://127.0.0.1:{reserved.getsockname()[1]}"
        with current_store():
            yield
