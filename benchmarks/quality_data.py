"""The official data sets, and the folds of their train sets on which models and settings are chosen."""

import os
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from benchmarks.aligners_graph import benchmark_graph
from ists.pairs import Pair
from ists.reading import read_pairs
from knowledge.graph import Graph
from knowledge.importing import import_source
from knowledge.sources import WORDNET
from knowledge.stores import open_store

TRAIN_SETS = ("headlines", "images", "answers-students")
TEST_SETS = ("headlines", "images")
FOLDS = 5


def official(name: str, *, test: bool = False) -> list[Pair]:
    folder = Path(os.environ["LIGATURE_TEST_DATA"]) / "semeval2016"
    stem = f"STSint.{'testinput' if test else 'input'}.{name}"
    return list(read_pairs([folder / f"{stem}.{end}" for end in ("wa", "sent1.chunk.txt", "sent2.chunk.txt")]))


def sentence_groups(pairs: Sequence[Pair]) -> list[list[int]]:
    """The places of the pairs, grouped so that no two groups share a sentence."""
    groups = DisjointSet(range(len(pairs)))
    first_with: dict[str, int] = {}
    for place, pair in enumerate(pairs):
        for tokens in (pair.tokens1, pair.tokens2):
            groups.merge(place, first_with.setdefault(" ".join(tokens).lower().rstrip(" ."), place))
    return sorted(map(sorted, groups.subsets()))


def folds(pairs: Sequence[Pair], *, grouped: bool) -> list[int]:
    """Each pair's fold. If `grouped`, pairs that share a sentence share a fold."""
    members = sentence_groups(pairs) if grouped else [[place] for place in range(len(pairs))]
    random.Random(0).shuffle(members)
    sizes, fold_of = [0] * FOLDS, [0] * len(pairs)
    for group in sorted(members, key=len, reverse=True):
        fold = sizes.index(min(sizes))
        sizes[fold] += len(group)
        for place in group:
            fold_of[place] = fold
    return fold_of


def graphs(scratch: Path) -> Iterator[tuple[str, Graph | None]]:
    """No graph, the ConceptNet extract, and the extract with WordNet if that is installed."""
    yield "empty graph", None
    extract = open_store(scratch / "graph.sqlite3")
    import_source(extract, Path(os.environ["LIGATURE_TEST_DATA"]) / "conceptnet" / "english-extract.csv.gz")
    yield "extract", Graph(extract)
    if WORDNET in (both := Graph(open_store(benchmark_graph()))).sources():
        yield "extract and WordNet", both
