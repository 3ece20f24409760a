"""The official data sets, and the folds of their train sets on which models and settings are chosen."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from benchmarks.aligners_graph import benchmark_graph
from ists.pairs import Pair
from ists.reading import read_pairs
from knowledge.edges import Edge
from knowledge.graph import Graph
from knowledge.sources import CONCEPTNET, WORDNET
from knowledge.store import Store
from knowledge.stores import open_store

TRAIN_SETS = ("headlines", "images", "answers-students")
TEST_SETS = ("headlines", "images")
FOLDS = 5


def data_folder() -> Path:
    return Path(os.environ["LIGATURE_TEST_DATA"])


def official(name: str, *, test: bool = False) -> list[Pair]:
    folder = data_folder() / "semeval2016"
    stem = f"STSint.{'testinput' if test else 'input'}.{name}"
    return list(read_pairs([folder / f"{stem}.{end}" for end in ("wa", "sent1.chunk.txt", "sent2.chunk.txt")]))


def long_pairs(part: str, lengths: range = range(20, 41)) -> dict[Pair, set[tuple[int, int]]]:
    """Those of MTRef's "train", "dev" or "test" pairs that have such `lengths` a side, with their sure word links."""
    path = data_folder() / "words" / f"mtref-{part}.tsv"
    pairs = {}
    for row in (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()):
        pair = Pair(row[0], tuple(row[1].split()), tuple(row[3].split()))
        if all(len(tokens) in lengths for tokens in (pair.tokens1, pair.tokens2)):
            pairs[pair] = {(int(i), int(j)) for i, j in (link.split("-") for link in row[7].split())}
    return pairs


def unchunked(pairs: Sequence[Pair]) -> list[Pair]:
    return [replace(pair, chunks1=None, chunks2=None) for pair in pairs]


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


class OneSource(Graph):
    """A store as it would be if only `source` had been imported."""

    def __init__(self, store: Store, source: str) -> None:
        super().__init__(store)
        self.source = source

    def sources(self) -> set[str]:
        return {self.source}

    def _unmuted(self, edges: list[Edge]) -> list[Edge]:
        return [edge for edge in edges if edge.source == self.source]


def graphs() -> Iterator[tuple[str, Graph]]:
    """The ConceptNet extract and, if WordNet is installed, that and both."""
    store = open_store(benchmark_graph())
    yield "extract", OneSource(store, CONCEPTNET)
    if WORDNET in store.counts():
        yield "WordNet", OneSource(store, WORDNET)
        yield "extract and WordNet", Graph(store)
