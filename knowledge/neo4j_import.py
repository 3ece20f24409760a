"""Writing one generation of a source into Neo4j, making it live, and removing those before it."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from neo4j import Driver, ManagedTransaction

from knowledge import sieve
from knowledge.edges import RELATIONS
from knowledge.staging import Staged
from knowledge.store import StoreUnavailable

_BATCH = 10_000
_RETRY_SECONDS = 30
_CONSTRAINTS = (
    "ligature_term IF NOT EXISTS FOR (n:LigatureTerm) REQUIRE n.text IS UNIQUE",
    "ligature_synset IF NOT EXISTS FOR (n:LigatureSynset) REQUIRE (n.id, n.generation) IS UNIQUE",
    "ligature_source IF NOT EXISTS FOR (n:LigatureSource) REQUIRE n.name IS UNIQUE",
    "ligature_imports IF NOT EXISTS FOR (n:LigatureImports) REQUIRE n.id IS UNIQUE",
)
_CLAIM = """
    MERGE (i:LigatureImports {id: 1}) SET i.generation = coalesce(i.generation, 0) + 1
    MERGE (s:LigatureSource {name: $source}) SET s.pending = i.generation
    RETURN s.pending
"""
# Every write takes the same lock, so imports of two sources cannot deadlock on the terms that they share.
_LOCK = """
    MATCH (i:LigatureImports {id: 1}) SET i.written = timestamp()
    WITH i MATCH (s:LigatureSource {name: $source}) RETURN s.pending
"""
# Cypher cannot take a relationship's type as a parameter on every 5.x server. The names are the fixed RELATIONS.
_EDGES = {
    relation: f"""
        UNWIND $rows AS row
        MERGE (a:LigatureTerm {{text: row[0]}})
        MERGE (b:LigatureTerm {{text: row[1]}})
        CREATE (a)-[:{relation} {{source: $source, generation: $generation, weight: row[2]}}]->(b)
    """
    for relation in RELATIONS
}
_SYNSETS = """
    UNWIND $rows AS row
    CREATE (:LigatureSynset {id: row[0], lemmas: row[1], hypernyms: row[2], hyponyms: row[3], similar: row[4],
                             source: $source, generation: $generation})
"""
_SENSES = """
    UNWIND $rows AS row
    MATCH (s:LigatureSynset {id: row[1], generation: $generation})
    MERGE (t:LigatureTerm {text: row[0]})
    CREATE (t)-[:HasSense {source: $source, generation: $generation, rank: row[2]}]->(s)
"""
_GO_LIVE = """
    MATCH (s:LigatureSource {name: $source})
    SET s.generation = $generation, s.counts = $counts, s.sieve = $sieve, s.digest = $digest
"""
_STALE = "x.source = $source AND x.generation < $generation AND x.generation <> $live"
#: What to delete, in order, as a pattern and a condition on x.
_LEFTOVERS = (
    ("(:LigatureTerm)-[x]->()", _STALE),
    ("(x:LigatureSynset)", _STALE),
    ("(x:LigatureTerm)", "NOT EXISTS { (x)--() }"),
)


class Neo4jImport:
    """Of two imports of one source, the later wins: the earlier may be dead, and nobody can tell."""

    def __init__(self, driver: Driver, source: str) -> None:
        self._driver = driver
        self._source = source
        self._generation = 0

    def run(self, staged: Staged, progress: Callable[[int], None]) -> None:
        for constraint in _CONSTRAINTS:
            self._driver.execute_query(f"CREATE CONSTRAINT {constraint}")
        before = self._driver.execute_query(
            "MATCH (s:LigatureSource {name: $source}) RETURN s.generation, s.pending", source=self._source
        ).records
        self._generation = self._driver.execute_query(_CLAIM, source=self._source).records[0][0]
        if before and before[0][0] != before[0][1]:
            self._sweep()  # The last import was killed. Repeated kills must not fill the disk.
        written = 0
        for query, rows in _batches(staged):
            self._write(query, rows=rows)
            progress(written := written + len(rows))
        counts = staged.counts()
        bits = sieve.build(staged.edges(), sum(counts.values()))
        self._write(_GO_LIVE, counts=json.dumps(counts), sieve=bits, digest=sieve.digest(bits))
        if before:
            self._sweep()

    def _write(self, query: str, **parameters: Any) -> None:
        def work(tx: ManagedTransaction) -> None:
            if tx.run(_LOCK, source=self._source).value() != [self._generation]:
                raise StoreUnavailable(f"A later import of {self._source} has taken the place of this one.")
            tx.run(query, parameters, source=self._source, generation=self._generation).consume()

        with self._driver.session(max_transaction_retry_time=_RETRY_SECONDS) as session:
            session.execute_write(work)

    def _sweep(self) -> None:
        """Each scan streams ids to small transactions. Those test again, as an id can be reused in between."""

        def scan(tx: ManagedTransaction, pattern: str, condition: str) -> None:
            query = "MATCH (s:LigatureSource {name: $source}) RETURN coalesce(s.generation, 0)"
            live = tx.run(query, source=self._source).value()[0]
            query = f"MATCH {pattern} WHERE {condition} RETURN elementId(x)"
            found = iter(tx.run(query, source=self._source, generation=self._generation, live=live))
            while ids := [record[0] for record in islice(found, _BATCH)]:
                query = f"UNWIND $ids AS id MATCH {pattern} WHERE elementId(x) = id AND {condition} DELETE x"
                self._write(query, ids=ids, live=live)

        for pattern, condition in _LEFTOVERS:
            with self._driver.session(fetch_size=_BATCH) as session:
                session.execute_write(scan, pattern, condition)


def _batches(staged: Staged) -> Iterator[tuple[str, list[Any]]]:
    waiting: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
    for edges in staged.edges():
        for start, relation, end, weight in edges:
            waiting[relation].append((start, end, weight))
            if len(waiting[relation]) == _BATCH:
                yield _EDGES[relation], waiting.pop(relation)
    yield from ((_EDGES[relation], rows) for relation, rows in waiting.items())
    yield from ((_SYNSETS, list(map(list, synsets))) for synsets in staged.synsets())
    yield from ((_SENSES, list(map(list, senses))) for senses in staged.senses())
