"""Links between the tokens of two sentences, with the task's types and scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

#: The types that join two sides, each with the scores that new work may give it.
SCORES: Mapping[str, tuple[int, ...]] = {
    "EQUI": (5,),
    "OPPO": (1, 2, 3, 4),
    "SPE1": (1, 2, 3, 4),
    "SPE2": (1, 2, 3, 4),
    "SIMI": (1, 2, 3, 4),
    "REL": (1, 2, 3, 4),
}
LINK_TYPES = tuple(SCORES)
#: Types for a chunk with no counterpart. ALIC comes from the 2015 data and is only read.
UNALIGNED_TYPES = ("NOALI", "ALIC")
MODIFIERS = ("FACT", "POL")

_MIRRORED = {"SPE1": "SPE2", "SPE2": "SPE1"}


@dataclass(frozen=True, slots=True)
class Link:
    """Tokens of sentence 1 (`source`) joined to tokens of sentence 2 (`target`).

    Indices count from 0. An empty side means "no counterpart", and a score of None is NIL.
    """

    source: tuple[int, ...]
    target: tuple[int, ...]
    type: str
    score: float | None = None
    modifiers: tuple[str, ...] = ()

    @property
    def aligned(self) -> bool:
        return bool(self.source and self.target)

    @property
    def tags(self) -> frozenset[str]:
        return frozenset((self.type, *self.modifiers))

    @property
    def label(self) -> str:
        """The type as files write it, such as `SPE1_FACT`."""
        return "_".join((self.type, *self.modifiers))

    @property
    def sides(self) -> tuple[frozenset[int], frozenset[int]]:
        return frozenset(self.source), frozenset(self.target)

    @property
    def meaning(self) -> tuple[frozenset[int], frozenset[int], frozenset[str], float | None]:
        """What two links must share to be the same link: token sets, tags and score."""
        return (*self.sides, self.tags, self.score if self.aligned else None)

    def swapped(self) -> "Link":
        """The same link when the two sentences change places."""
        mirrored = _MIRRORED.get(self.type, self.type)
        return Link(self.target, self.source, mirrored, self.score, self.modifiers)

    def to_json(self) -> dict[str, Any]:
        return {
            "source": list(self.source),
            "target": list(self.target),
            "type": self.type,
            "score": self.score,
            "modifiers": list(self.modifiers),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        modifiers = tuple(data.get("modifiers", ()))
        return cls(tuple(data["source"]), tuple(data["target"]), data["type"], data.get("score"), modifiers)


def nearest_allowed_score(link_type: str, score: float | None) -> int | None:
    """The score that new work would give in place of an irregular one."""
    if link_type not in SCORES:
        return None
    return min(SCORES[link_type], key=lambda allowed: abs(allowed - (score or 0)))


def meanings(links: Iterable[Link]) -> frozenset[object]:
    """What a set of links says, whatever their order and however the leftovers are chunked."""
    said: set[object] = set()
    for link in links:
        if link.aligned:
            said.add(link.meaning)
        elif link.modifiers:
            said.update((1, token, link.tags) for token in link.source)
            said.update((2, token, link.tags) for token in link.target)
    return frozenset(said)
