"""The subsets of chunks that may be linked, and what is known of each two of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aligner.ilp import subsets, tokens_of
from aligner.imatch import features
from aligner.imatch.features import COLUMNS, Comparison
from aligner.lexical import Matrix, membership

Side = tuple[int, ...]

#: The sizes that a subset may be limited to.
SUBSET_SIZES = (1, 2, 3)
#: The chunks of one side lie within this many places of its first. No link in the task's train sets reaches further.
REACH = 8
#: A long sentence keeps this many of its subsets of several chunks.
_MAX_SUBSETS = 80

#: A candidate's features, then its place among its rivals. "inside" and "outside" are a side's
#: best and worst chunk, each by its best match inside the other side or outside it.
INPUTS = (
    *features.FEATURES,
    "maximum",
    "gain_over_parts",
    "lead_over_rivals",
    *(f"{name}{side}" for side in (1, 2) for name in ("best_inside", "worst_inside", "best_outside", "worst_outside")),
    *(f"{name}{side}" for side in (1, 2) for name in ("extra_chunks", "gap", "first", "last", "sentence_covered")),
    "neighbours_before",
    "neighbours_after",
)


@dataclass(frozen=True, slots=True)
class Candidates:
    """Candidate k joins `sides1[rows[k]]` to `sides2[columns[k]]`, and has `inputs[k]`."""

    sides1: list[Side]
    sides2: list[Side]
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    inputs: Matrix

    def sides(self, number: int) -> tuple[Side, Side]:
        return self.sides1[self.rows[number]], self.sides2[self.columns[number]]

    def column(self, name: str) -> Matrix:
        return self.inputs[:, INPUTS.index(name)]


def maximum_similarity(table: Matrix) -> Matrix:
    """The paper's Sim: max(F1, F2, F3, F8, F10, F11), over the last axis of a table of features.

    F8 is discounted, since unrelated words share a third of their letters.
    """
    edit = 0.7 * (table[..., COLUMNS["edit1"]] + table[..., COLUMNS["edit2"]]) / 2
    others = [COLUMNS[name] for name in ("common_words", "related", "antonyms", "vectors", "bigrams")]
    similarity: Matrix = np.maximum(table[..., others].max(axis=-1), edit)
    return similarity


def find_candidates(comparison: Comparison, max_subset: int) -> Candidates:
    """Every chunk against every chunk, and those larger subsets that are about as alike as their best parts."""
    spans1, spans2 = comparison.pair.spans1, comparison.pair.spans2
    single = maximum_similarity(comparison.features(spans1, spans2))
    sides1, sides2 = _sides(single, max_subset), _sides(single.T, max_subset)
    table = comparison.features([tokens_of(spans1, s) for s in sides1], [tokens_of(spans2, s) for s in sides2])
    similarity = maximum_similarity(table)
    members1, members2 = membership(sides1, len(spans1)), membership(sides2, len(spans2))
    rivals1 = _rivals(single, members1, members2)
    rivals2 = [matrix.T for matrix in _rivals(single.T, members2, members1)]
    best_part = rivals1[0]
    around = np.pad(single, 1)
    context = (
        similarity,
        similarity - best_part,
        similarity - np.maximum(rivals1[2], rivals2[2]),
        *rivals1,
        *rivals2,
        *_places(sides1, single).T[:, :, None],
        *_places(sides2, single.T).T[:, None, :],
        around[np.ix_([side[0] for side in sides1], [side[0] for side in sides2])],
        around[np.ix_([side[-1] + 2 for side in sides1], [side[-1] + 2 for side in sides2])],
    )
    promising = (best_part > 0.4) & (similarity > best_part - 0.15)
    promising[: len(spans1), : len(spans2)] = True
    rows, columns = promising.nonzero()
    placed = np.stack([matrix[promising] for matrix in np.broadcast_arrays(*context)], axis=1)
    return Candidates(sides1, sides2, rows, columns, np.concatenate([table[promising], placed], axis=1))


def _sides(single: Matrix, max_subset: int) -> list[Side]:
    """Each of the rows' chunks alone, then the subsets whose chunks best match one same chunk, or are adjacent."""
    chunks = range(len(single))
    larger = [(i, *rest) for i in chunks for rest in subsets(chunks[i + 1 : i + REACH + 1], max_subset - 1)]
    if len(larger) > _MAX_SUBSETS:

        def promise(side: Side) -> float:
            matches = single[list(side)]
            return float((matches.min(axis=0) + matches.max(axis=0)).max() + 0.3 * _adjacent(side) - 0.2 * len(side))

        larger = sorted(larger, key=promise, reverse=True)[:_MAX_SUBSETS]
    return [*((i,) for i in chunks), *larger]


def _adjacent(side: Side) -> bool:
    return side[-1] - side[0] < len(side)


def _rivals(single: Matrix, members1: Matrix, members2: Matrix) -> list[Matrix]:
    rivals = []
    for others in (members2, 1 - members2):
        best = (single[:, None, :] * others).max(axis=2)
        rivals += [(members1[:, :, None] * best).max(axis=1), 1 - (members1[:, :, None] * (1 - best)).max(axis=1)]
    return rivals


def _places(sides: list[Side], single: Matrix) -> Matrix:
    last, covered = len(single) - 1, single.max(axis=1).mean()
    places = [(len(side) - 1, not _adjacent(side), side[0] == 0, side[-1] == last, covered) for side in sides]
    return np.array(places, dtype=np.float32)
