"""A project's own edges: where their terms stand in a sentence, and what they say of two terms."""

from collections import defaultdict
from collections.abc import Collection
from itertools import product
from typing import NamedTuple

from knowledge.edges import RANKS, Edge
from knowledge.terms import Terms

#: The relations that are followed through two steps.
_TRANSITIVE = ("Synonym", "IsA")


class Route(NamedTuple):
    """One or two `edges` that amount to `relation`. It is `forward` if that runs from the first term to the second."""

    relation: str
    forward: bool
    edges: tuple[Edge, ...]

    @property
    def rank(self) -> tuple[int, int]:
        """A sort key: what is said outright comes before what follows, and then the most telling first."""
        return len(self.edges), RANKS[self.relation]


class Glossary:
    def __init__(self, edges: Collection[Edge]) -> None:
        self._edges: dict[str, dict[str, list[Edge]]] = defaultdict(lambda: defaultdict(list))
        for edge in sorted(edges):
            self._edges[edge.start][edge.end].append(edge)
            self._edges[edge.end][edge.start].append(edge)
        self.terms = Terms(self._edges)

    def __bool__(self) -> bool:
        return bool(self._edges)

    def route(self, first: str, second: str) -> Route | None:
        """What the glossary says of two of its terms. Two kinds of one thing are not thereby related."""
        at_first, at_second = self._edges.get(first, {}), self._edges.get(second, {})
        routes = [Route(edge.relation, edge.start == first, (edge,)) for edge in at_first.get(second, ())]
        for middle in at_first.keys() & at_second.keys() if first != second else ():
            for steps in product(at_first[middle], at_second[middle]):
                starts = zip(steps, (first, middle), strict=True)
                ways = {edge.start == start for edge, start in starts if edge.relation == "IsA"}
                if len(ways) < 2 and all(edge.relation in _TRANSITIVE for edge in steps):
                    routes.append(Route("IsA" if ways else "Synonym", all(ways), steps))
        return min(routes, key=lambda route: (route.rank, route), default=None)
