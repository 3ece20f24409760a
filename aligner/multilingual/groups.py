"""Units of the two sentences that make one link, and how sure that is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from aligner.lexical import Matrix

#: Units of sentence 1, units of sentence 2, and the probability that just these make a link.
Group = tuple[Sequence[int], Sequence[int], float]


def components(likely: NDArray[np.bool]) -> list[tuple[list[int], list[int]]]:
    """The rows and columns of each set of cells that hang together, in the order of their first rows."""
    if not likely.any():
        return []
    cells = csr_array(likely)
    _, groups = connected_components(block_array([[None, cells], [cells.T, None]]), directed=False)
    rows, columns = groups[: len(likely)], groups[len(likely) :]
    found = dict.fromkeys(rows[likely.any(axis=1)].tolist())
    return [(np.flatnonzero(rows == group).tolist(), np.flatnonzero(columns == group).tolist()) for group in found]


def sureness(linked: Matrix, rows: Sequence[int], columns: Sequence[int]) -> float:
    """Each of these units has a counterpart among the others, if there are others, and has none outside."""
    inside = linked[np.ix_(rows, columns)]
    held = min(inside.max(axis=0).min(), inside.max(axis=1).min()) if inside.size else 1
    outside = np.logical_xor.outer(np.isin(range(len(linked)), rows), np.isin(range(linked.shape[1]), columns))
    return float(held * (1 - linked[outside].max(initial=0)))
