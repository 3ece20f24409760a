"""Which columns of a table hold the two sentences and the id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ists.errors import Problem, Question, quoted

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
    ("complex", "simple"),
    ("original", "translation"),
)
ID_NAMES = ("id", "pairid")


@dataclass(frozen=True, slots=True)
class Columns:
    """A user's choice of where the pairs are. What is left open is found.

    A column goes by name or by number from 1. The same one twice holds both sentences, and an `id` of "" means no ids.
    """

    sentence1: str | None = None
    sentence2: str | None = None
    id: str | None = None
    #: False if the table has no header.
    header: bool = True
    header_row: int | None = None
    #: Which of a workbook's sheets, and which of an archive's files.
    sheets: Sequence[str] = ()
    members: Sequence[str] = ()


USUAL = Columns()


class Places(NamedTuple):
    sentence1: int
    sentence2: int
    id: int | None


class ColumnsNeeded(Question):
    """The user has to say which columns to read."""


def named(names: Sequence[str], columns: Columns) -> tuple[int, int] | None:
    """Where the sentences' chosen or usual columns are among `names`, or None if they are not both there."""
    keys = [_key(name) for name in names]
    wanted: Sequence[str | None] = (columns.sentence1, columns.sentence2)
    if wanted == (None, None):
        if not any(set(pair) <= set(keys) for pair in SENTENCE_NAMES):
            keys = [_key(name.rpartition(".")[2]) for name in names]  # As in data.text1.
        wanted = next((pair for pair in SENTENCE_NAMES if pair[0] in keys and pair[1] in keys), wanted)
        if any(keys.count(name or "?") != 1 for name in wanted):
            return None
    first, second = (_place(name, names, keys) for name in wanted)
    return None if first is None or second is None else (first, second)


def with_id(sentences: tuple[int, int], names: Sequence[str], columns: Columns) -> Places | None:
    """None if the chosen column of ids is not there."""
    if columns.id is None:
        return Places(*sentences, usual_id(names))
    place = _place(columns.id, names, [_key(name) for name in names])
    return None if columns.id and place is None else Places(*sentences, place)


def usual_id(names: Sequence[str]) -> int | None:
    keys = [_key(name) for name in names]
    return next((keys.index(name) for name in ID_NAMES if name in keys), None)


def as_chosen(names: Sequence[str], places: Places | None, columns: Columns) -> Columns:
    """The choice that would give `places`."""
    if places is None:
        place = usual_id(names) if columns.id is None else None
        return columns if place is None else replace(columns, id=names[place])
    first, second, id_name = ("" if place is None else names[place] for place in places)
    return replace(columns, sentence1=first, sentence2=second, id=id_name)


def needed(file: str, line: int | None, names: Sequence[str], columns: Columns) -> ColumnsNeeded:
    chosen = [quoted(name) for name in (columns.sentence1, columns.sentence2, columns.id) if name]
    cause = f"Cannot use the columns {', '.join(chosen)}" if chosen else "Cannot tell which columns hold the sentences"
    listing = ", ".join(map(quoted, names[:30]))
    return ColumnsNeeded([Problem(file, line, f"{cause}. The columns are {listing}. Which two are they?")])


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
