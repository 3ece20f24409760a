"""A store as one project sees it: with the project's own edges, and without those that it has muted."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from knowledge.edges import Edge, most_telling_first, normalise
from knowledge.glossary import Glossary
from knowledge.sources import PROJECT
from knowledge.store import Store, Wanted


class Graph:
    """A mute silences its claim from every imported source. Make `added` and `muted` with `Edge.of`."""

    def __init__(self, store: Store, added: Iterable[Edge] = (), muted: Iterable[Edge] = ()) -> None:
        self.store = store
        self.muted = frozenset(edge.claim for edge in muted)
        self._added: dict[str, list[Edge]] = defaultdict(list)
        for edge in added:
            self._added[edge.start].append(edge)
            self._added[edge.end].append(edge)

    @cached_property
    def glossary(self) -> Glossary:
        """The project's own edges."""
        return Glossary({edge for edges in self._added.values() for edge in edges if edge.source == PROJECT})

    def is_empty(self) -> bool:
        return not (self._added or self.sources())

    def sources(self) -> set[str]:
        """The imported sources, such as {"conceptnet", "wordnet"}."""
        return set(self.store.counts())

    def between(self, wanted: Wanted) -> list[Edge]:
        """The edges between each normalised term and those wanted for it, from one look-up in the store."""
        own = {edge for term in wanted for edge in self._added.get(term, ()) if edge.other(term) in wanted[term]}
        return [*own, *self._unmuted(self.store.between(wanted))]

    def related(self, first: str, second: str) -> list[Edge]:
        """The edges between two terms as anyone might write them."""
        return sorted(self.between({normalise(first): [normalise(second)]}), key=most_telling_first)

    def neighbours(self, terms: Collection[str], *, source: str | None = None) -> list[Edge]:
        """The edges at any of the normalised `terms`."""
        own = {edge for term in terms for edge in self._added.get(term, ()) if source in (None, edge.source)}
        return [*own, *self._unmuted(self.store.neighbours(terms, source=source))]

    def _unmuted(self, edges: list[Edge]) -> list[Edge]:
        return [edge for edge in edges if edge.claim not in self.muted] if self.muted else edges
