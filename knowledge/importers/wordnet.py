"""WordNet's database folder (`data.noun`, `index.noun` and so on), in the format of its wndb(5) manual page."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple, TypeVar

from knowledge.edges import Edge, Record, Sense, Synset, normalise
from knowledge.importers.lines import BadSource, OnRead, bad_line, read_lines
from knowledge.sources import WORDNET

_PARTS = ("noun", "verb", "adj", "adv")
_RELATIONS = {
    "@": "IsA",
    "@i": "IsA",
    "#p": "PartOf",
    "&": "SimilarTo",
    "!": "Antonym",
    "\\": "DerivedFrom",
    "+": "RelatedTo",
}
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")

T = TypeVar("T")


class _Pointer(NamedTuple):
    """The words count from 1 within their synsets; 0 means all of them."""

    symbol: str
    target: str
    from_word: int
    to_word: int


class _Entry(NamedTuple):
    id: str
    lemmas: tuple[str, ...]
    pointers: list[_Pointer]

    def targets(self, *symbols: str) -> tuple[str, ...]:
        return tuple(pointer.target for pointer in self.pointers if pointer.symbol in symbols)


def read(path: Path, on_read: OnRead) -> Iterator[Record]:
    """Synsets, senses, and the edges between their words. `path` is the folder, its parent, or a data file in it."""
    folder = _folder(path)
    lemmas = {entry.id: entry.lemmas for part in _PARTS for entry in _parsed(folder / f"data.{part}", _entry)}
    listed: set[tuple[str, str]] = set()
    for done, part in enumerate(_PARTS):
        on_read(done, len(_PARTS))
        try:
            for entry in _parsed(folder / f"data.{part}", _entry):
                hyponyms = entry.targets("~", "~i")
                yield Synset(entry.id, entry.lemmas, entry.targets("@", "@i"), hyponyms, entry.targets("&"))
                yield from _edges(entry, lemmas)
            for senses in _parsed(folder / f"index.{part}", _senses):
                listed.update((sense.term, sense.synset) for sense in senses)
                yield from senses
        except (KeyError, IndexError) as error:
            raise BadSource(f"{folder} is truncated: data.{part} points to a synset that is missing.") from error
        if (exceptions := folder / f"{part}.exc").exists():
            for form, *bases in _parsed(exceptions, str.split):
                yield from (Edge.of(form, "FormOf", base, WORDNET) for base in bases)
    if listed != {(lemma, synset) for synset, words in lemmas.items() for lemma in words}:
        raise BadSource(f"{folder} is truncated: its index files and its data files do not list the same words.")


def _folder(path: Path) -> Path:
    for folder in (path.parent,) if path.is_file() and path.stem in ("data", "index") else (path, path / "dict"):
        if (folder / "data.noun").is_file():
            return folder
    raise BadSource(f"{path} is not a WordNet folder. Expected an unpacked folder with data.noun and index.noun in it.")


def _parsed(path: Path, parse: Callable[[str], T]) -> Iterator[T]:
    for number, line in enumerate(read_lines(path, lambda *_: None), start=1):
        if line.startswith(b" ") or not line.strip():  # The licence is indented.
            continue
        try:
            yield parse(line.decode())
        except (ValueError, IndexError) as error:
            raise bad_line(path, number, line, "WordNet", "a line of its database format") from error


def _entry(line: str) -> _Entry:
    offset, _, part, count, *fields = line[: line.index("|")].split()
    words = 2 * int(count, 16)
    lemmas = tuple(normalise(_ADJECTIVE_POSITION.sub("", word)) for word in fields[:words:2])
    pointers = [
        _Pointer(fields[i], _id(fields[i + 1], fields[i + 2]), int(fields[i + 3][:2], 16), int(fields[i + 3][2:], 16))
        for i in range(words + 1, words + 1 + 4 * int(fields[words]), 4)
    ]
    return _Entry(_id(offset, part), lemmas, pointers)


def _senses(line: str) -> list[Sense]:
    lemma, part, count, *fields = line.split()
    return [Sense(normalise(lemma), _id(offset, part), rank) for rank, offset in enumerate(fields[-int(count) :])]


def _id(offset: str, part: str) -> str:
    """Satellite adjectives ("s") share their file and offsets with the other adjectives."""
    return f"{offset}-{'a' if part == 's' else part}"


def _edges(entry: _Entry, lemmas: dict[str, tuple[str, ...]]) -> Iterator[Edge]:
    for first, second in combinations(entry.lemmas, 2):
        yield Edge.of(first, "Synonym", second, WORDNET)
    for symbol, target, from_word, to_word in entry.pointers:
        ends = lemmas[target]
        if symbol in _RELATIONS:
            pairs = [(entry.lemmas[from_word - 1], ends[to_word - 1])] if from_word else product(entry.lemmas, ends)
            yield from (Edge.of(start, _RELATIONS[symbol], end, WORDNET) for start, end in pairs)
