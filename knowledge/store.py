"""What every store of the graph can do. Terms go in and come out normalised (`knowledge.edges.normalise`)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from typing import Self

from knowledge.edges import Edge, Synset
from knowledge.staging import Staged

#: For each term, the terms to which its edges are wanted.
Wanted = Mapping[str, Collection[str]]


class StoreUnavailable(Exception):
    """The store cannot answer now. The message gives the cause, and trying again later may work."""


class Store(ABC):
    """Safe to share between threads. Every read sees the latest finished import, whichever process made it."""

    #: "SQLite" or "Neo4j".
    kind: str
    #: A path or an address, without credentials.
    location: str

    @abstractmethod
    def between(self, wanted: Wanted) -> list[Edge]:
        """The edges, in either direction, between each term and those wanted for it. Each comes once."""

    @abstractmethod
    def neighbours(self, terms: Collection[str], *, source: str | None = None) -> list[Edge]:
        """The edges that start or end at any of `terms`. Each comes once."""

    @abstractmethod
    def senses(self, terms: Collection[str]) -> dict[str, list[str]]:
        """The synset ids of each term that has any, by rank and then id."""

    @abstractmethod
    def synsets(self, ids: Collection[str]) -> dict[str, Synset]:
        """The synsets of those ids that are known."""

    @abstractmethod
    def counts(self) -> dict[str, dict[str, int]]:
        """The number of edges by source and relation. It takes no longer on a large graph."""

    @abstractmethod
    def replace(self, source: str, staged: Staged, progress: Callable[[int], None]) -> None:
        """Make `staged` all that the store has from `source`: wholly or, after an error or a kill, not at all.

        `progress` is told now and then how many records are written. An exception from it abandons the change.
        """

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
