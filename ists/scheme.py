"""A scheme: what a project links, and the labels that its links can have."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

#: What the shipped models and the glossary's rules can say of a link, and so what a label can start from.
SEMEVAL_TYPES = ("EQUI", "OPPO", "SPE1", "SPE2", "SIMI", "REL")
#: Types for a chunk with no counterpart, which no label may be called. ALIC is from the 2015 data and is only read.
UNALIGNED_TYPES = NOALI, ALIC = "NOALI", "ALIC"
#: The type of a link whose label is left to choose.
UNLABELLED = ""


class Unit(StrEnum):
    CHUNKS = "chunks"
    #: Each link joins one word to one word, and a word may be in many links.
    WORDS = "words"
    #: Each link holds a run of words that differ between two versions of a sentence.
    RUNS = "runs"


class Sides(StrEnum):
    """Which sentences a link with some label has words in."""

    BOTH = "both"
    FIRST = "first"
    SECOND = "second"
    ONE = "one"
    ANY = "any"

    def admits(self, first: bool, second: bool) -> bool:
        shape = Sides.BOTH if first and second else Sides.FIRST if first else Sides.SECOND
        return (first or second) and (self in (shape, Sides.ANY) or (self == Sides.ONE and shape != Sides.BOTH))


@dataclass(frozen=True, slots=True)
class Label:
    """Stored links keep the name that they were made with, so a label remembers what it was called `formerly`.

    One that is `merged_into` another stays in the scheme, and its links count as that label's until it is separated.
    `frequencies` says how common it is with each score, or without one, which ranks the editor's runners-up.
    """

    name: str
    description: str = ""
    key: str = ""
    colour: str = ""
    sides: Sides = Sides.BOTH
    mirror: str = ""
    scores: tuple[int, ...] = ()
    frequencies: tuple[float, ...] = ()
    starts_from: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()
    merged_into: str = ""

    def nearest_score(self, score: float | None) -> int | None:
        """The score that new work would give in place of `score`."""
        return min(self.scores, key=lambda allowed: abs(allowed - (score or 0)), default=None)


@dataclass(frozen=True, slots=True)
class Modifier:
    name: str
    description: str = ""
    key: str = ""


@dataclass(frozen=True)
class Scheme:
    """A new link gets the `default` label. With `noali`, finished work has a NOALI link for each chunk left over."""

    name: str
    links: Unit
    labels: tuple[Label, ...]
    modifiers: tuple[Modifier, ...] = ()
    default: str = UNLABELLED
    noali: bool = False

    @cached_property
    def offered(self) -> Mapping[str, Label]:
        """The labels that new work can have, by name."""
        return {label.name: label for label in self.labels if not label.merged_into}

    @cached_property
    def aliases(self) -> Mapping[str, str]:
        """From each earlier or merged name to that of the label which it now stands for."""
        meant = {
            name: label.merged_into or label.name for label in self.labels for name in (label.name, *label.formerly)
        }
        return {name: current for name, current in meant.items() if name != current}

    def current(self, name: str) -> str:
        return self.aliases.get(name, name)

    def names_of(self, name: str) -> list[str]:
        """Every name under which links with this label may be stored."""
        return [self.current(name), *(old for old, new in self.aliases.items() if new == self.current(name))]

    def mirror_of(self, name: str) -> str:
        """What a label becomes when the sentences change places."""
        return self.current(self.offered[name].mirror or name) if name in self.offered else name

    def starting_from(self, semeval_type: str) -> Label | None:
        """The label that stands for one of SEMEVAL_TYPES: the first that starts from it."""
        found = next((label for label in self.labels if semeval_type in label.starts_from), None)
        return found and self.offered[self.current(found.name)]

    def semeval_types_of(self, name: str) -> list[str]:
        return [each for label in self.labels if self.current(label.name) == name for each in label.starts_from]

    @cached_property
    def modifier_names(self) -> tuple[str, ...]:
        return tuple(modifier.name for modifier in self.modifiers)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """All that a finished link can be marked with."""
        return (*self.offered, *[NOALI] * self.noali, *self.modifier_names)

    @cached_property
    def scored(self) -> bool:
        return any(label.scores for label in self.offered.values())

    @property
    def chunked(self) -> bool:
        """Otherwise each word is a chunk of its own, for good."""
        return self.links == Unit.CHUNKS

    @cached_property
    def rules(self) -> object:
        """What decides which links are valid and what a model calls them, as against how they are shown."""
        labels = {
            (each.name, each.sides, each.scores, *self.semeval_types_of(name)) for name, each in self.offered.items()
        }
        return self.links, labels, set(self.modifier_names), self.noali

    @cached_property
    def json(self) -> Mapping[str, Any]:
        return asdict(self)
