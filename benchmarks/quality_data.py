"""The official data sets, and the folds of their train sets on which models and settings are chosen."""

import os
import random
from collections.abc import Sequence
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from ists.pairs import Pair
from ists.reading import read_pairs

TRAIN_SETS = ("headlines", "images", "answers-students")
TEST_SETS = ("headlines", "images")
FOLDS = 5


def official(name: str, *, test: bool = False) -> list[Pair]:
    folder = Path(os.environ["LIGATURE_TEST_DATA"]) / "semeval2016"
    stem = f"STSint.{'testinput' if test else 'input'}.{name}"
    return list(read_pairs([folder / f"{stem}.{end}" for end in ("wa", "sent1.chunk.txt", "sent2.chunk.txt")]))


def folds(pairs: Sequence[Pair], *, grouped: bool) -> list[int]:
    """Each pair's fold. If `grouped`, pairs that share a sentence share a fold."""
    groups = DisjointSet(range(len(pairs)))
    first_with: dict[str, int] = {}
    for place, pair in enumerate(pairs if grouped else ()):
        for tokens in (pair.tokens1, pair.tokens2):
            groups.merge(place, first_with.setdefault(" ".join(tokens).lower().rstrip(" ."), place))
    members = sorted(map(sorted, groups.subsets()))
    random.Random(0).shuffle(members)
    sizes, fold_of = [0] * FOLDS, [0] * len(pairs)
    for group in sorted(members, key=len, reverse=True):
        fold = sizes.index(min(sizes))
        sizes[fold] += len(group)
        for place in group:
            fold_of[place] = fold
    return fold_of
