"""A whole source, read and freed of duplicates in a scratch database before any store is touched."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Self

from knowledge.edges import MAX_TERM_LENGTH, Edge, Record, Sense, Synset

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -65536;
CREATE TABLE edges (start, relation, end, weight, PRIMARY KEY (start, end, relation)) WITHOUT ROWID;
CREATE TABLE senses (term, synset, rank, PRIMARY KEY (term, synset)) WITHOUT ROWID;
CREATE TABLE synsets (id PRIMARY KEY, fields) WITHOUT ROWID;
"""
_BATCH = 20_000


class Staged:
    """Of edges that say the same, the heaviest is kept. Edges from a term to itself are dropped."""

    def __init__(self) -> None:
        # The empty name gives a file that SQLite unlinks at once, so even a kill leaves nothing behind.
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def add(self, records: Iterable[Record]) -> None:
        remaining = iter(records)
        while batch := list(islice(remaining, _BATCH)):
            self._db.executemany(
                "INSERT INTO edges VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET weight = excluded.weight WHERE excluded.weight > weight",
                ((*record.claim, record.weight) for record in batch if isinstance(record, Edge) and _usable(record)),
            )
            self._db.executemany(
                "INSERT OR IGNORE INTO senses VALUES (?, ?, ?)",
                (record for record in batch if isinstance(record, Sense)),
            )
            self._db.executemany(
                "INSERT OR IGNORE INTO synsets VALUES (?, ?)",
                ((record.id, json.dumps(record[1:])) for record in batch if isinstance(record, Synset)),
            )

    def __len__(self) -> int:
        query = "SELECT (SELECT count(*) FROM edges) + (SELECT count(*) FROM senses) + (SELECT count(*) FROM synsets)"
        return int(self._db.execute(query).fetchone()[0])

    def counts(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT relation, count(*) FROM edges GROUP BY relation"))

    def edges(self) -> Iterator[list[tuple[str, str, str, float]]]:
        """Batches of (start, relation, end, weight), sorted by start."""
        cursor = self._db.execute("SELECT start, relation, end, weight FROM edges ORDER BY start, end, relation")
        while batch := cursor.fetchmany(_BATCH):
            yield batch

    def senses(self) -> Iterator[list[Sense]]:
        cursor = self._db.execute("SELECT term, synset, rank FROM senses")
        while batch := cursor.fetchmany(_BATCH):
            yield [Sense(*row) for row in batch]

    def synsets(self) -> Iterator[list[Synset]]:
        cursor = self._db.execute("SELECT id, fields FROM synsets")
        while batch := cursor.fetchmany(_BATCH):
            yield [Synset(synset, *map(tuple, json.loads(fields))) for synset, fields in batch]


def _usable(edge: Edge) -> bool:
    return edge.start != edge.end and 0 < len(edge.start) <= MAX_TERM_LENGTH and 0 < len(edge.end) <= MAX_TERM_LENGTH
