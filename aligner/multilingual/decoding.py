"""From the probability of each cell to links between words, between chunks, or around edits. None has a label yet."""

import math
from collections.abc import Iterator

import numpy as np

from aligner.ilp import tokens_of
from aligner.lexical import Matrix
from aligner.multilingual.edits import edits
from aligner.multilingual.groups import Group, components, sureness
from ists.links import Link
from ists.pairs import MAX_TOKENS, Pair
from ists.scheme import UNLABELLED, Unit
from ists.suggestions import SuggestedLink, Suggestion

#: For the best F1, a link is worth making if its probability is above about half that F1.
LIKELY = 0.45
#: Text that only repeats itself could otherwise get more links than a person may save.
_MOST_LINKS = 3 * MAX_TOKENS


def decoded(pair: Pair, linked: Matrix, unit: Unit) -> Suggestion:
    """`linked` is over the pair's chunks."""
    groups = {Unit.WORDS: _words, Unit.CHUNKS: _chunks, Unit.RUNS: edits}[unit](pair, linked)
    spans1, spans2 = pair.spans1, pair.spans2
    links = tuple(
        SuggestedLink(Link(tokens_of(spans1, one), tokens_of(spans2, two), UNLABELLED), sure, sides=sure)
        for one, two, sure in groups
    )
    nothing_missed = float(np.prod(1 - linked[linked <= LIKELY]))
    assert pair.chunks1 and pair.chunks2
    return Suggestion(pair.chunks1, pair.chunks2, links, nothing_missed * math.prod(each.sides for each in links))


def _words(pair: Pair, linked: Matrix) -> Iterator[Group]:
    likeliest = sorted(np.argwhere(linked > LIKELY).tolist(), key=lambda cell: -linked[*cell])[:_MOST_LINKS]
    return (((i,), (j,), float(linked[i, j])) for i, j in sorted(likeliest))


def _chunks(pair: Pair, linked: Matrix) -> Iterator[Group]:
    return ((rows, columns, sureness(linked, rows, columns)) for rows, columns in components(linked > LIKELY))
