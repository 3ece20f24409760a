"""The graph that the aligners are measured with: the ConceptNet extract and WordNet, imported once and kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from knowledge.importing import import_source
from knowledge.sources import CONCEPTNET, WORDNET
from knowledge.stores import open_store

#: Where Debian's wordnet-base puts WordNet 3.0.
WORDNET_FOLDER = Path("/usr/share/wordnet")


def benchmark_graph() -> Path:
    """The graph's SQLite file. It lacks WordNet if that is not installed."""
    path = user_cache_path("ligature", ensure_exists=True) / "benchmark-graph.sqlite3"
    extract = Path(os.environ["LIGATURE_TEST_DATA"]) / "conceptnet" / "english-extract.csv.gz"
    with open_store(path) as store:
        if CONCEPTNET not in store.counts():
            import_source(store, extract, source=CONCEPTNET)
        if WORDNET not in store.counts() and WORDNET_FOLDER.is_dir():
            import_source(store, WORDNET_FOLDER, source=WORDNET)
    return path
