"""Which columns of a table hold the two sentences and the id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ists.errors import InputError, Problem, quoted

_STEMS = ("sentence", "sent", "text", "question", "caption", "headline", "phrase", "string", "s")
#: Likeliest first, in lower case and without spaces or punctuation.
SENTENCE_NAMES = (
    *((stem + first, stem + second) for stem in _STEMS for first, second in ("12", "ab")),
    ("premise", "hypothesis"),
    ("1string", "2string"),
    ("firstsentence", "secondsentence"),
    ("text", "textpair"),
    ("text", "hypothesis"),
    ("source", "target"),
    ("src", "tgt"),
    ("left", "right"),
)
ID_NAMES = ("id", "pairid")


@dataclass(frozen=True, slots=True)
class Columns:
    """A user's choice, each by name or by number from 1. None finds the usual names; an `id` of "" means no ids."""

    sentence1: str | None = None
    sentence2: str | None = None
    id: str | None = None
    header: bool = True


USUAL = Columns()


class Places(NamedTuple):
    sentence1: int
    sentence2: int
    id: int | None


class ColumnsNeeded(InputError):
    """The user has to say which columns to read."""


def find(names: Sequence[str], columns: Columns) -> Places | None:
    """Where the columns are among `names`, or None if they are not all there."""
    keys = [_key(name) for name in names]
    wanted: Sequence[str | None] = (columns.sentence1, columns.sentence2)
    if wanted == (None, None):
        wanted = next((pair for pair in SENTENCE_NAMES if pair[0] in keys and pair[1] in keys), wanted)
        if any(keys.count(name or "?") != 1 for name in wanted):
            return None
    first, second = (_place(name, names, keys) for name in wanted)
    if first is None or second is None or first == second:
        return None
    if columns.id is None:
        return Places(first, second, usual_id(names))
    id_place = _place(columns.id, names, keys)
    return None if columns.id and id_place is None else Places(first, second, id_place)


def usual_id(names: Sequence[str]) -> int | None:
    keys = [_key(name) for name in names]
    return next((keys.index(name) for name in ID_NAMES if name in keys), None)


def needed(file: str, line: int, names: Sequence[str], columns: Columns) -> ColumnsNeeded:
    chosen = [quoted(name) for name in (columns.sentence1, columns.sentence2, columns.id) if name]
    cause = f"Cannot use the columns {', '.join(chosen)}" if chosen else "Cannot tell which columns hold the sentences"
    listing = ", ".join(map(quoted, names[:30]))
    advice = "Choose two different ones, or name them sentence1 and sentence2."
    return ColumnsNeeded([Problem(file, line, f"{cause}. The columns are {listing}. {advice}")])


def distinct(names: Sequence[str]) -> list[str]:
    """The names with none blank or repeated, so that no column hides another."""
    seen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name.strip() or f"column {number}"
        while name in seen:
            name = f"{name} (column {number})"
        seen[name] = None
    return list(seen)


def _place(name: str | None, names: Sequence[str], keys: Sequence[str]) -> int | None:
    if not name:
        return None
    if name in names:
        return names.index(name)
    if _key(name) and _key(name) in keys:
        return keys.index(_key(name))
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return numbers.index(name) if name in numbers else None


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())
