"""Import a ConceptNet-sized file into each store, then time R1's look-ups on the official train pairs.

Neo4j is measured if LIGATURE_TEST_NEO4J_URI is set, as scripts/neo4j does. Its ConceptNet edges are replaced.
"""

import argparse
import os
import sqlite3
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil
from neo4j import GraphDatabase

from benchmarks.knowledge_dump import HUBS, generate
from knowledge.graph import Graph
from knowledge.importing import import_source
from knowledge.store import Store
from knowledge.stores import open_store

BATCH = 256
Side = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=34_000_000, help="rounded up to a multiple of 100,000")
    parser.add_argument("--store", choices=("sqlite", "neo4j"), action="append")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "ligature-knowledge-benchmark")
    parser.add_argument("--skip-import", action="store_true", help="time look-ups on what the last run imported")
    options = parser.parse_args()
    kinds = options.store or ["sqlite", *(["neo4j"] if "LIGATURE_TEST_NEO4J_URI" in os.environ else [])]
    rows = -(-options.rows // 100_000) * 100_000

    sides = _sides()
    frequency = Counter(term for pair in sides for side in pair for term in side)
    # Every word of the pairs is in the graph, and so are the bigrams that recur.
    common = [term for term, count in frequency.most_common() if " " not in term or count > 3]
    options.folder.mkdir(parents=True, exist_ok=True)
    dump = options.folder / f"assertions-{rows}.csv.gz"
    if not dump.exists():
        generate(dump, rows, common)
    print(f"{dump}: {rows:,} rows, {dump.stat().st_size / 1e6:.0f} MB (kept for the next run)", flush=True)

    slowest = 0.0
    for kind in kinds:
        if not options.skip_import:
            # A process of its own, so that its peak memory is the importer's alone.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                print(f"{kind}: {pool.submit(_import, kind, dump).result()}", flush=True)
        with _open(kind, options.folder) as store:
            hubs = [len(store.neighbours([term])) for term in common[:HUBS]]
            print(f"{kind}: the pairs' {HUBS} commonest terms have {min(hubs):,} to {max(hubs):,} edges")
            slowest = max(slowest, _time_look_ups(kind, store, sides))
    print(f"Milliseconds of look-up a pair, on the slowest store: {slowest:.3f}")


def _sides() -> list[tuple[Side, Side]]:
    # Imported here to keep spaCy out of the importer's process.
    from aligner.parsing import parse
    from aligner.rules.related import mentions
    from benchmarks.quality_data import TRAIN_SETS, official

    parsed = parse([pair for name in TRAIN_SETS for pair in official(name)])
    return [(mentions(each.doc1, each.pair.spans1), mentions(each.doc2, each.pair.spans2)) for each in parsed]


def _neo4j() -> tuple[str, str, str]:
    uri, user, password = (os.environ[f"LIGATURE_TEST_NEO4J_{name}"] for name in ("URI", "USER", "PASSWORD"))
    return uri, user, password


def _open(kind: str, folder: Path) -> Store:
    uri, user, password = _neo4j() if kind == "neo4j" else ("", "", "")
    return open_store(folder / "graph.sqlite3", neo4j_uri=uri, neo4j_user=user, neo4j_password=password)


def _import(kind: str, dump: Path) -> str:
    if kind == "sqlite":
        for old in dump.parent.glob("graph.sqlite3*"):
            old.unlink()
    process, memory = psutil.Process(), []
    started = time.perf_counter()
    with _open(kind, dump.parent) as store:
        counts = import_source(store, dump, progress=lambda *_: memory.append(process.memory_info().rss))
    return (
        f"imported {sum(counts.values()):,} edges in {time.perf_counter() - started:.0f} s"
        f" ({time.process_time():.0f} s of this process's CPU), with at most {max(memory) / 1e6:.0f} MB resident"
    )


def _time_look_ups(kind: str, store: Store, sides: Sequence[tuple[Side, Side]]) -> float:
    from aligner.rules.related import look_up

    graph = Graph(store)
    sample = sides[:: 1 if kind == "sqlite" else 60]

    def batched() -> None:
        for start in range(0, len(sides), BATCH):
            look_up(sides[start : start + BATCH], graph)

    with _single_query(kind, store) as query:

        def singly() -> None:
            for first, second in sample:
                for term, other in product(first, second):
                    query(term, other)

        cold, *warm = (_milliseconds(batched) / len(sides) for _ in range(6))
        single = statistics.median(_milliseconds(singly) / len(sample) for _ in range(3))
    batch = statistics.median(warm)
    print(
        f"{kind}: {batch:.3f} ms a pair in batches of {BATCH} (first pass {cold:.3f});"
        f" {single:.2f} ms with a query per word pair; {single / batch:.1f} times faster",
        flush=True,
    )
    return batch


@contextmanager
def _single_query(kind: str, store: Store) -> Iterator[Callable[[str, str], object]]:
    """The cheapest query for one word pair: a bare, indexed statement on an open connection."""
    if kind == "sqlite":
        with closing(sqlite3.connect(store.location)) as db:
            db.execute("PRAGMA cache_size = -65536")
            yield lambda a, b: db.execute("SELECT * FROM edges WHERE term = ? AND other = ?", (a, b)).fetchall()
    else:
        uri, user, password = _neo4j()
        query = "MATCH (:LigatureTerm {text: $a})-[r]-(:LigatureTerm {text: $b}) RETURN r"
        with GraphDatabase.driver(uri, auth=(user, password)) as driver, driver.session() as session:
            yield lambda a, b: session.run(query, a=a, b=b).values()


def _milliseconds(work: Callable[[], None]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    main()
