"""Importing a source: read all of it, and only then put it in the place of what the store had from it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from knowledge.edges import Record
from knowledge.importers import conceptnet, ppdb, wordnet
from knowledge.importers.lines import BadSource, OnRead
from knowledge.sources import CONCEPTNET, PPDB, SOURCES, WORDNET
from knowledge.staging import Staged
from knowledge.store import Store

#: Told a stage's name, and how much of how much of it is done.
Progress = Callable[[str, int, int], None]

READERS: Mapping[str, Callable[[Path, OnRead], Iterator[Record]]] = {
    CONCEPTNET: conceptnet.read,
    WORDNET: wordnet.read,
    PPDB: ppdb.read,
}


def import_source(
    store: Store, path: Path, *, source: str = CONCEPTNET, progress: Progress = lambda *_: None
) -> dict[str, int]:
    """The number of edges imported, by relation. Raises `BadSource` or `StoreUnavailable`, and changes nothing then."""
    store.counts()  # A store that is down should fail now, and not after minutes of reading.
    with Staged() as staged:
        staged.add(READERS[source](path, partial(progress, "Reading")))
        if not (counts := staged.counts()):
            raise BadSource(f"{path} has no English {SOURCES[source].name} edges of the relations that are kept.")
        total = len(staged)
        store.replace(source, staged, lambda written: progress("Writing", written, total))
    return counts
