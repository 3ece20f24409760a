"""From the probability of each cell to links between words, between chunks, or around edits. None has a label yet."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from aligner.ilp import tokens_of
from aligner.lexical import Matrix
from ists.links import Link
from ists.pairs import MAX_TOKENS, Pair
from ists.scheme import UNLABELLED, Unit
from ists.suggestions import SuggestedLink, Suggestion

#: For the best F1, a link is worth making if its probability is above about half that F1.
LIKELY = 0.45
#: Identical words count as unchanged unless they are less likely than this to answer to each other.
_UNCHANGED = 0.1
#: Text that only repeats itself could otherwise get more links than a person may save.
_MOST_LINKS = 3 * MAX_TOKENS

#: Units of sentence 1, units of sentence 2, and the probability that just these make a link.
Group = tuple[Sequence[int], Sequence[int], float]


def decoded(pair: Pair, linked: Matrix, unit: Unit) -> Suggestion:
    """`linked` is over the pair's chunks."""
    groups = {Unit.WORDS: _words, Unit.CHUNKS: _chunks, Unit.RUNS: _edits}[unit](pair, linked)
    spans1, spans2 = pair.spans1, pair.spans2
    links = tuple(
        SuggestedLink(Link(tokens_of(spans1, one), tokens_of(spans2, two), UNLABELLED), sure, sides=sure)
        for one, two, sure in groups
    )
    nothing_missed = float(np.prod(1 - linked[linked <= LIKELY]))
    assert pair.chunks1 and pair.chunks2
    return Suggestion(pair.chunks1, pair.chunks2, links, nothing_missed * math.prod(each.sides for each in links))


def unchanged(pair: Pair, weights: Matrix) -> list[tuple[int, int]]:
    """The cells of identical words that keep their order and have the greatest sum of `weights`."""
    gains = np.where(
        np.equal.outer(*(np.array(each, dtype=object) for each in (pair.tokens1, pair.tokens2))), weights, 0
    )
    best = np.zeros((gains.shape[0] + 1, gains.shape[1] + 1))
    for i, row in enumerate(gains):
        best[i + 1, 1:] = np.maximum.accumulate(np.maximum(best[i, 1:], best[i, :-1] + row))
    cells, (i, j) = [], gains.shape
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            cells.append((i, j))
    return cells[::-1]


def _words(pair: Pair, linked: Matrix) -> Iterator[Group]:
    likeliest = sorted(np.argwhere(linked > LIKELY).tolist(), key=lambda cell: -linked[*cell])[:_MOST_LINKS]
    return (((i,), (j,), float(linked[i, j])) for i, j in sorted(likeliest))


def _chunks(pair: Pair, linked: Matrix) -> Iterator[Group]:
    return ((rows, columns, _sureness(linked, rows, columns)) for rows, columns in _components(linked))


def _edits(pair: Pair, linked: Matrix) -> Iterator[Group]:
    """Between unchanged words, those that answer to each other are a substitution, and the rest come or go."""
    anchors = [(-1, -1), *unchanged(pair, linked - _UNCHANGED), linked.shape]
    for (top, left), (bottom, right) in pairwise(anchors):
        rows, columns = range(top + 1, bottom), range(left + 1, right)
        if not (rows or columns):
            continue
        gap = linked[top + 1 : bottom, left + 1 : right]
        edges = min([1.0, *(float(linked[i, j]) for i, j in ((top, left), (bottom, right)) if 0 <= i < len(linked))])
        blocks = _blocks(gap)
        left_over = [(run, range(0)) for run in _runs(len(rows), [one for one, _ in blocks])]
        left_over += [(range(0), run) for run in _runs(len(columns), [two for _, two in blocks])]
        for one, two in (*blocks, *left_over):
            source, target = rows[one.start : one.stop], columns[two.start : two.stop]
            if [pair.tokens1[i] for i in source] != [pair.tokens2[j] for j in target]:
                yield source, target, edges * _sureness(gap, one, two)


def _components(linked: Matrix) -> list[tuple[list[int], list[int]]]:
    """The rows and columns of each group of likely cells that hang together."""
    if not (likely := linked > LIKELY).any():
        return []
    cells = csr_array(likely)
    _, groups = connected_components(block_array([[None, cells], [cells.T, None]]), directed=False)
    rows, columns = groups[: len(linked)], groups[len(linked) :]
    found = dict.fromkeys(rows[likely.any(axis=1)].tolist())
    return [(np.flatnonzero(rows == group).tolist(), np.flatnonzero(columns == group).tolist()) for group in found]


def _blocks(linked: Matrix) -> list[tuple[range, range]]:
    """The components, grown until each side is one run that no other shares."""
    filled = linked.copy()
    while True:
        blocks = [(range(rows[0], rows[-1] + 1), range(ends[0], ends[-1] + 1)) for rows, ends in _components(filled)]
        if all((filled[np.ix_(*block)] == 1).all() for block in blocks):
            return blocks
        for block in blocks:
            filled[np.ix_(*block)] = 1


def _runs(length: int, taken: Sequence[range]) -> list[range]:
    by_use = groupby(range(length), lambda place: any(place in run for run in taken))
    return [range(places[0], places[-1] + 1) for used, run in by_use if not used and (places := list(run))]


def _sureness(linked: Matrix, rows: Sequence[int], columns: Sequence[int]) -> float:
    """Each of these units has a counterpart among the others, if there are others, and has none outside."""
    inside = linked[np.ix_(rows, columns)]
    held = min(inside.max(axis=0).min(), inside.max(axis=1).min()) if inside.size else 1
    outside = np.logical_xor.outer(np.isin(range(len(linked)), rows), np.isin(range(linked.shape[1]), columns))
    return float(held * (1 - linked[outside].max(initial=0)))
