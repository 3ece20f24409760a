"""A sentence pair with fixed tokens and, where they are known, its chunks and links."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ists.chunks import Chunks, spans, words
from ists.links import Link

#: The longest sentence that can be imported or aligned, in tokens.
MAX_TOKENS = 250
MAX_LINKS = 4 * MAX_TOKENS


@dataclass(frozen=True, slots=True)
class Pair:
    """`id` is None when the file gave none. Chunks and links are None when unknown."""

    id: str | None
    tokens1: tuple[str, ...]
    tokens2: tuple[str, ...]
    chunks1: Chunks | None = None
    chunks2: Chunks | None = None
    links: tuple[Link, ...] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def chunked(self) -> bool:
        return self.chunks1 is not None and self.chunks2 is not None

    @property
    def spans1(self) -> list[range]:
        return self._spans(self.chunks1, self.tokens1)

    @property
    def spans2(self) -> list[range]:
        return self._spans(self.chunks2, self.tokens2)

    def swapped(self) -> "Pair":
        """The pair with its sentences changing places."""
        links = None if self.links is None else tuple(link.swapped() for link in self.links)
        return Pair(self.id, self.tokens2, self.tokens1, self.chunks2, self.chunks1, links, self.metadata)

    def by_word(self) -> Self:
        """With each word as a chunk."""
        return replace(self, chunks1=words(len(self.tokens1)), chunks2=words(len(self.tokens2)))

    def without_links(self) -> "Pair":
        return replace(self, links=None)

    def _spans(self, chunks: Chunks | None, tokens: tuple[str, ...]) -> list[range]:
        if chunks is None:
            raise ValueError(f"Pair {self.id} has not been chunked.")
        return spans(chunks, len(tokens))
