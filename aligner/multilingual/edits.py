"""Edits from the links between words: a diff in which the model says what stayed, and what became of the rest."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from aligner.lexical import Matrix
from aligner.multilingual.groups import Group, components, sureness
from ists.pairs import Pair

#: Identical words count as unchanged if they are this likely to answer to each other, or amid changes this likely.
_UNCHANGED, _UNCHANGED_ALONE = 0.1, 0.8
#: Words that are this likely to answer to each other are in one substitution.
_SUBSTITUTED = 0.3
#: So are any that stand in one place, up to this many a side, and that is right about this often.
_SHORT, _SHORT_IS_RIGHT = 4, 0.5

Block = tuple[range, range]


def edits(pair: Pair, linked: Matrix) -> Iterator[Group]:
    same = unchanged(pair, linked - _UNCHANGED)
    beside = {*same, (-1, -1), linked.shape}
    kept = [(i, j) for i, j in same if linked[i, j] > _UNCHANGED_ALONE or beside & {(i - 1, j - 1), (i + 1, j + 1)}]
    for (top, left), (bottom, right) in pairwise([(-1, -1), *kept, linked.shape]):
        rows, columns = range(top + 1, bottom), range(left + 1, right)
        if not (rows or columns):
            continue
        edges = min([1.0, *(float(linked[i, j]) for i, j in ((top, left), (bottom, right)) if 0 <= i < len(linked))])
        for one, two, sure in _in_gap(linked[top + 1 : bottom, left + 1 : right]):
            source, target = [rows[i] for i in one], [columns[j] for j in two]
            if [pair.tokens1[i] for i in source] != [pair.tokens2[j] for j in target]:
                yield source, target, edges * sure


def unchanged(pair: Pair, weights: Matrix) -> list[tuple[int, int]]:
    """The cells of identical words that keep their order and have the greatest sum of `weights`.

    A capital that comes or goes only because a word now begins its sentence, or no longer does, is no change.
    """
    one, two = (np.array(tokens, dtype=object) for tokens in (pair.tokens1, pair.tokens2))
    same = np.equal.outer(one, two)
    same[0, 1:] |= two[1:] == one[0][:1].lower() + one[0][1:]
    same[1:, 0] |= one[1:] == two[0][:1].lower() + two[0][1:]
    best = np.zeros((len(one) + 1, len(two) + 1))
    for i, row in enumerate(np.where(same, weights, 0)):
        best[i + 1, 1:] = np.maximum.accumulate(np.maximum(best[i, 1:], best[i, :-1] + row))
    cells, (i, j) = [], same.shape
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            cells.append((i, j))
    return cells[::-1]


def _in_gap(linked: Matrix) -> list[Group]:
    """Between two unchanged words, those that answer to each other are a substitution, and the rest come or go."""
    rows, columns = map(range, linked.shape)
    if linked.size and max(linked.shape) <= _SHORT:
        return [(rows, columns, max(_SHORT_IS_RIGHT, sureness(linked, rows, columns)))]
    blocks = _substitutions(linked)
    gone = [(run, range(0)) for run in _runs(rows, [one for one, _ in blocks])]
    come = [(range(0), run) for run in _runs(columns, [two for _, two in blocks])]
    return [(one, two, sureness(linked, one, two)) for one, two in (*blocks, *gone, *come)]


def _substitutions(linked: Matrix) -> list[Block]:
    """Each side is one run that no other shares, and two that follow each other in both sentences are one."""
    likely = linked > _SUBSTITUTED
    while True:
        blocks = [(range(one[0], one[-1] + 1), range(two[0], two[-1] + 1)) for one, two in components(likely)]
        before = likely.copy()
        for block in blocks:
            likely[np.ix_(*block)] = True
        for (one, two), (next_one, next_two) in pairwise(blocks):
            if (one.stop, two.stop) == (next_one.start, next_two.start):
                likely[one[-1], next_two[0]] = True
        if (likely == before).all():
            return blocks


def _runs(places: range, taken: Sequence[range]) -> list[range]:
    by_use = groupby(places, lambda place: any(place in run for run in taken))
    return [range(free[0], free[-1] + 1) for used, run in by_use if not used and (free := list(run))]
