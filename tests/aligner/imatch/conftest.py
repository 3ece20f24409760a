import pytest

from knowledge.edges import Edge, Sense, Synset
from knowledge.graph import Graph
from knowledge.sources import PPDB, WORDNET
from knowledge.staging import Staged
from knowledge.stores import open_store

RECORDS = {
    WORDNET: [
        Edge.of("sofa", "Synonym", "couch", WORDNET),
        Edge.of("rise", "Antonym", "fall", WORDNET),
        Edge.of("poodle", "IsA", "dog", WORDNET),
        Synset("1-n", ("dog",), hyponyms=("2-n",)),
        Synset("2-n", ("poodle",), hypernyms=("1-n",)),
        Sense("dog", "1-n", 0),
        Sense("poodle", "2-n", 0),
    ],
    PPDB: [Edge.of("buy", "Synonym", "purchase", PPDB, 4.5)],
}


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    """A graph for each source alone, and one for both."""
    made = {}
    for name, sources in {WORDNET: [WORDNET], PPDB: [PPDB], "both": [WORDNET, PPDB]}.items():
        store = open_store(tmp_path_factory.mktemp("graph") / "graph.sqlite3")
        for source in sources:
            with Staged() as staged:
                staged.add(iter(RECORDS[source]))
                store.replace(source, staged, lambda written: None)
        made[name] = Graph(store)
    yield made
    for graph in made.values():
        graph.store.close()
