"""Links between the tokens of two sentences, with their labels and scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL

#: The task's own types, each with the scores that new work may give it. The English models and `.wa` files speak these.
SCORES: Mapping[str, tuple[int, ...]] = {label.name: label.scores for label in SEMEVAL.labels}
LINK_TYPES = tuple(SCORES)
MODIFIERS = SEMEVAL.modifier_names


@dataclass(frozen=True, slots=True)
class Link:
    """Tokens of sentence 1 (`source`) joined to tokens of sentence 2 (`target`).

    `type` is its label's name. Indices count from 0. An empty side means "no counterpart", and a score of None is NIL.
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
        return (*self.sides, self.tags, self.score if self.aligned else self.score or None)

    def swapped(self, scheme: Scheme = SEMEVAL) -> "Link":
        """The same link when the two sentences change places."""
        return Link(self.target, self.source, scheme.mirror_of(self.type), self.score, self.modifiers)

    def counts_in(self, scheme: Scheme) -> bool:
        """Whether it is a link in its own right, and not just a note on words that are left over."""
        label = scheme.offered.get(self.type)
        return self.aligned or not self.type or bool(label and label.sides.admits(*map(bool, self.sides)))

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
    return SEMEVAL.offered[link_type].nearest_score(score) if link_type in SCORES else None


def meanings(links: Iterable[Link], scheme: Scheme = SEMEVAL) -> frozenset[object]:
    """What a set of links says, whatever their order and however the leftovers are chunked."""
    said: set[object] = set()
    for link in links:
        if link.counts_in(scheme):
            said.add(link.meaning)
        elif link.modifiers:
            said.update((1, token, link.tags) for token in link.source)
            said.update((2, token, link.tags) for token in link.target)
    return frozenset(said)
