"""Where a term's neighbours stand in its drawing: two columns, with the term between them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from knowledge.edges import RANKS, RELATIONS, Edge

MAX_DRAWN = 24
WIDTH = 1000
_ROW = 32
_SERIES = {"Synonym": 3, "SimilarTo": 3, "Antonym": 6, "DistinctFrom": 6, "IsA": 4, "PartOf": 2, "RelatedTo": 1}


@dataclass(frozen=True, slots=True)
class Spoke:
    """`side` is -1 on the left and 1 on the right. `arrow` is "out" of the middle term, "in" to it, or empty."""

    edge: Edge
    term: str
    side: int
    y: int
    arrow: str

    @property
    def series(self) -> int:
        """The colour: relations of a kind share one."""
        return _SERIES.get(self.edge.relation, 5)


@dataclass(frozen=True, slots=True)
class Drawing:
    """Coordinates count from the middle."""

    term: str
    spokes: list[Spoke]
    height: int

    @property
    def view_box(self) -> str:
        return f"{-WIDTH // 2} {-self.height // 2} {WIDTH} {self.height}"


def draw(term: str, edges: Sequence[Edge]) -> Drawing:
    """`edges` come best first. The relations take turns, so that a thousand RelatedTo cannot crowd out one IsA."""
    groups: dict[tuple[str, str], dict[str, Edge]] = defaultdict(dict)
    for edge in edges:
        groups[edge.relation, _arrow(term, edge)].setdefault(edge.other(term), edge)
    turns = chain.from_iterable(zip_longest(*(list(group.values())[:MAX_DRAWN] for group in groups.values())))
    chosen = [edge for edge in turns if edge][:MAX_DRAWN]
    chosen.sort(key=lambda edge: (RANKS[edge.relation], _arrow(term, edge)))
    half = len(chosen) // 2
    spokes = [
        Spoke(edge, edge.other(term), side, (2 * row + 1 - len(column)) * _ROW // 2, _arrow(term, edge))
        for side, column in ((-1, chosen[:half]), (1, chosen[half:]))
        for row, edge in enumerate(column)
    ]
    return Drawing(term, spokes, (len(chosen) - half + 1) * _ROW)


def _arrow(term: str, edge: Edge) -> str:
    return "" if RELATIONS[edge.relation].symmetric else "out" if edge.start == term else "in"
