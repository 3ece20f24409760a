"""How much of a figure is noise: bootstrap intervals over pairs, and a paired test of two systems.

A figure here is any function of sums, as F1 and Krippendorff's α are. The caller gives one row of numbers for each
pair, since a pair's links are not independent of each other, and a `Statistic` that makes figures of the rows' sum.
Everything is seeded, so the same rows always give the same answer.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
#: More rows than this are summed into this many blocks, row `i` into block `i % BLOCKS`, and the blocks are resampled.
#: That bounds the time, and moves an interval's width by about 2%. A database can make such blocks with a GROUP BY.
BLOCKS = 1000

Array = NDArray[np.float64]
#: Takes sums in the shape of one row plus a last axis of resamples, so that `part, whole = sums` unpacks two columns.
#: Returns an array over the resamples for each figure, with NaN where the figure is undefined.
Statistic = Callable[[Any], Iterable[Any]]


class Estimate(NamedTuple):
    """A figure with its 95% interval. What is undefined is NaN."""

    value: float
    low: float
    high: float


def bootstrap(rows: ArrayLike, statistic: Statistic) -> list[Estimate]:
    """Each of the statistic's figures, with its percentile interval.

    `rows` has the shape (pairs, ...). Groups of pairs can share one call, and so one draw: give each group its own
    columns, which are zero in the rows of the others.
    """
    blocks = _blocks(rows)
    return [_estimate(figure) for figure in statistic(_weighed(blocks, _draws(len(blocks))))]


def difference(first: ArrayLike, second: ArrayLike, statistic: Statistic) -> list[Estimate]:
    """`first`'s figures less `second`'s, where both have a row for the same pairs. Each draw scores both."""
    both = np.stack([_blocks(first), _blocks(second)], axis=1)
    return bootstrap(both, lambda sums: _gaps(statistic, *sums))


def paired_test(first: ArrayLike, second: ArrayLike, statistic: Statistic) -> list[float]:
    """For each figure, the two-sided p-value of approximate randomisation.

    That is how often the two differ by as much when their rows for each pair are swapped at the toss of a coin. The
    rows as they are count as one more toss, so it is never under 1 / (`RESAMPLES` + 1).
    """
    ones, others = _blocks(first), _blocks(second)
    swaps = np.random.default_rng(0).integers(2, size=(len(ones), RESAMPLES + 1)).astype(float)
    swaps[:, 0] = 0
    moved = _weighed(others - ones, swaps)
    gaps = np.abs(_gaps(statistic, ones.sum(axis=0)[..., None] + moved, others.sum(axis=0)[..., None] - moved))
    # The margin keeps rounding from breaking ties.
    return [float(np.mean(gap >= gap[0] - 1e-9)) for gap in gaps]


def _gaps(statistic: Statistic, first: Array, second: Array) -> list[Array]:
    return [one - other for one, other in zip(statistic(first), statistic(second), strict=True)]


def _blocks(rows: ArrayLike) -> Array:
    table = np.asarray(rows, dtype=float)
    blocks = table[:BLOCKS].copy()
    for start in range(BLOCKS, len(table), BLOCKS):
        more = table[start : start + BLOCKS]
        blocks[: len(more)] += more
    return blocks


@lru_cache(maxsize=2)
def _draws(size: int) -> Array:
    """How often each row is drawn, with the shape (rows, 1 + resamples). The first column is the rows as they are."""
    drawn = np.random.default_rng(0).integers(size, size=(RESAMPLES, size))
    times = np.bincount((drawn + size * np.arange(RESAMPLES)[:, None]).ravel(), minlength=RESAMPLES * size)
    return np.vstack([np.ones(size), times.reshape(RESAMPLES, size)], dtype=np.float64).T


def _weighed(rows: Array, weights: Array) -> Array:
    return np.tensordot(rows, weights, axes=(0, 0))


def _estimate(figure: Array) -> Estimate:
    resampled = figure[1:][~np.isnan(figure[1:])]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist() if resampled.size else (np.nan, np.nan)
    return Estimate(float(figure[0]), low, high)
