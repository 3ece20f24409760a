"""A pair with what tables know of it beyond its tokens."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ists.chunks import Chunks, derive
from ists.pairs import Pair


@dataclass(frozen=True, slots=True)
class Record(Pair):
    #: The two sentences as they were typed.
    texts: tuple[str, str] | None = None
    #: Who made the links, and how.
    provenance: Mapping[str, Any] | None = field(default=None, hash=False)
    #: Boundaries that go back to links and not to a person, kept out of `chunks1` so that no chunker learns them.
    derived_chunks: tuple[Chunks, Chunks] | None = None
    #: Why the links that its file has were left out.
    misfit: str = ""
    #: How sure the system that made the links was: of each link, by its two sides, and of the whole pair.
    confidences: tuple[tuple[tuple[int, ...], tuple[int, ...], float], ...] = ()
    confidence: float | None = None


def as_record(pair: Pair) -> Record:
    return pair if isinstance(pair, Record) else Record(*(getattr(pair, each.name) for each in fields(pair)))


def texts_of(pair: Pair) -> tuple[str, str]:
    return pair.texts if isinstance(pair, Record) and pair.texts else (" ".join(pair.tokens1), " ".join(pair.tokens2))


def boundaries_of(pair: Pair) -> tuple[Chunks, Chunks]:
    """The pair's chunks or, if it has none, what its links give away."""
    if pair.chunks1 and pair.chunks2:
        return pair.chunks1, pair.chunks2
    if isinstance(pair, Record) and pair.derived_chunks:
        return pair.derived_chunks
    links = pair.links or ()
    return (
        derive((link.source for link in links), len(pair.tokens1)),
        derive((link.target for link in links), len(pair.tokens2)),
    )
