"""Train, dev and test splits that share no sentence, and that stay as they are while a data set grows.

Sentences and pairs are known by 64-bit keys and held in arrays, so a pair takes a few hundred bytes at the peak.
"""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

SPLITS = ("train", "dev", "test")
TRAIN, DEV, TEST = range(len(SPLITS))
#: In place of a split: the pair is not ready, or it would join two splits.
WAITING, JOINING = -1, -2

_ROW = np.dtype([("key", "<u8"), ("split", "i1")])
_FREE = -1


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


class Candidate(NamedTuple):
    first: int
    second: int
    #: A key of the pair itself, which it keeps when its text is corrected.
    identity: int
    #: One that is not ready gets no split. Its sentences are kept together, so that it will fit into one later.
    ready: bool


@dataclass(frozen=True)
class Placements:
    """The split of each sentence and pair that has ever been given one."""

    rows: NDArray[np.void] = field(default_factory=lambda: np.empty(0, _ROW))

    def to_bytes(self) -> bytes:
        return self.rows.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(np.frombuffer(data, _ROW))


class _Groups:
    """Keys that must share a split, by their numbers: a union-find forest whose roots may have a split already."""

    def __init__(self, splits: NDArray[np.int8]) -> None:
        self.splits = array("b", splits.tobytes())
        self.parents = array("i", range(len(splits)))

    def root(self, node: int) -> int:
        parents = self.parents
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    def join(self, nodes: Sequence[int]) -> bool:
        """Make one group of theirs, unless that would join two splits."""
        roots = [self.root(node) for node in nodes]
        splits = {self.splits[root] for root in roots} - {_FREE}
        if len(splits) > 1:
            return False
        for root in roots:
            self.parents[root] = roots[0]
        self.splits[roots[0]] = splits.pop() if splits else _FREE
        return True


def divide(
    candidates: Iterable[Candidate], placed: Placements, *, seed: int, dev: int, test: int
) -> tuple[NDArray[np.int8], Placements]:
    """Each candidate's split, WAITING or JOINING, and `placed` with what is new. `dev` and `test` are per cent.

    Where new pairs together would join two splits, the one that comes last is left out.
    """
    table = np.fromiter(chain.from_iterable(candidates), np.uint64).reshape(-1, len(Candidate._fields))
    ready = table[:, 3].astype(bool)
    keys = np.union1d(table[:, :3], placed.rows["key"])
    nodes = np.searchsorted(keys, table[:, :3]).astype(np.int32)
    known = np.full(len(keys), _FREE, np.int8)
    known[np.searchsorted(keys, placed.rows["key"])] = placed.rows["split"]

    groups, fits = _Groups(known), np.zeros(len(table), bool)
    # A pair that had a split goes first, so that no new pair claims its corrected sentence for another.
    for index in np.lexsort((known[nodes[:, 2]] == _FREE, ~ready)):
        fits[index] = groups.join(nodes[index].tolist())
    roots = np.fromiter(map(groups.root, nodes[fits, 0].data), np.int32)
    found, group_of = np.unique(roots, return_inverse=True)
    group_splits = np.frombuffer(groups.splits, np.int8)[found]
    # A group's place in the draw follows from its sentences alone, so the order of the pairs plays no part.
    least = np.full(len(found), np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, group_of, table[fits, :2].min(axis=1))
    lots = np.fromiter((key_of(f"{seed} {key}") for key in least.data), np.uint64)
    sizes = np.column_stack([np.bincount(each, minlength=len(found)) for each in (group_of[ready[fits]], group_of)])
    order = np.argsort(lots)
    for split, percent in ((TEST, test), (DEV, dev)):
        _fill(group_splits, split, percent, sizes, order)
    group_splits[group_splits == _FREE] = TRAIN

    splits = np.full(len(table), JOINING, np.int8)
    splits[fits] = group_splits[group_of]
    splits[~ready] = WAITING
    known[nodes[splits >= 0]] = splits[splits >= 0, None]
    rows = np.empty(np.count_nonzero(known != _FREE), _ROW)
    rows["key"], rows["split"] = keys[known != _FREE], known[known != _FREE]
    return splits, Placements(rows)


def share_of(pairs: int, percent: int) -> int:
    """A split that is asked for gets at least one pair, once there is one for each."""
    return max((pairs * percent + 50) // 100, int(percent > 0 and pairs >= len(SPLITS)))


def _fill(splits: NDArray[np.int8], split: int, percent: int, sizes: NDArray[np.intp], order: NDArray[np.intp]) -> None:
    """Give `split` the free groups that it has room for, both now and once the waiting pairs are ready too.

    `sizes` has each group's number of ready pairs, and of all pairs.
    """
    now, later = (share_of(int(column.sum()), percent) - int(column[splits == split].sum()) for column in sizes.T)
    for group in order[(splits == _FREE)[order]]:
        if now <= 0:
            return
        ready, whole = sizes[group].tolist()
        if 0 < ready <= now and whole <= later:
            splits[group], now, later = split, now - ready, later - whole
