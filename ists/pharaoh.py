"""Pharaoh files: a line of word links for each pair, `i-j` for a sure link and `ipj` for a possible one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ists.errors import Problem, Problems, Question, quoted, refusal
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme, Sides, Unit
from ists.text import read_lines

SUFFIX = ".pharaoh"
LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})", re.IGNORECASE)
#: A file with links on so many lines, none of them of a word 0 and some of a word 1, counts from 1.
_TELLING_LINES = 20

#: The two words' numbers as they are written, and whether the link is sure.
Cell = tuple[int, int, bool]


class CountingNeeded(Question):
    """The user has to say whether a file counts words from 0 or from 1."""


def holds(scheme: Scheme) -> bool:
    """The default label is written as sure, and one other as possible."""
    plain = all(label.sides == Sides.BOTH and not label.scores for label in scheme.offered.values())
    few = bool(scheme.default) and len(scheme.offered) <= 2 and not scheme.modifiers
    return scheme.links == Unit.WORDS and plain and few


def check_scheme(path: Path, scheme: Scheme) -> None:
    if not holds(scheme):
        raise refusal(
            path.name, f"This holds sure and possible word links, as the scheme words does, and not {scheme.name}."
        )


def format_links(links: Iterable[Link], scheme: Scheme) -> str:
    cells = sorted((link.source[0], link.target[0], "-" if link.type == scheme.default else "p") for link in links)
    return " ".join(f"{i}{sign}{j}" for i, j, sign in cells) + "\n"


class Pharaoh:
    """One file's lines. Raises InputError if any is not a line of links."""

    def __init__(self, path: Path) -> None:
        self.name, self.lines = path.name, list(read_lines(path))
        self.named_from_zero = path.suffix.lower() == SUFFIX
        problems = Problems()
        self.filled, self.lowest = 0, 2
        for number, line in enumerate(self.lines, 1):
            if strange := [word for word in _words(line) if not LINK.fullmatch(word)]:
                problems.add(self.name, number, f"{quoted(strange[0])} is not a link such as 3-4 or 3p4.")
            elif cells := _cells(line):
                self.filled, self.lowest = self.filled + 1, min(self.lowest, *(min(i, j) for i, j, _ in cells))
        problems.raise_any()

    def first_word(self, told: int | None, *, reaches_past_end: bool = False) -> int:
        """The number of a sentence's first word, as the user has `told` it or as the file shows it."""
        if told is not None:
            return told
        if self.lowest == 0 or not self.filled:
            return 0
        if reaches_past_end or (self.filled >= _TELLING_LINES and self.lowest == 1):
            return 1
        if self.named_from_zero:
            return 0
        raise CountingNeeded([Problem(self.name, None, "The file does not show whether it counts words from 0 or 1.")])

    def links(self, first: int, scheme: Scheme) -> Iterator[tuple[Link, ...]]:
        """Each line's links. Where a line has one as sure and as possible too, it is sure."""
        if first > self.lowest:
            number = next(n for n, line in enumerate(self.lines, 1) if any(0 in cell[:2] for cell in _cells(line)))
            raise refusal(self.name, "A link names word 0, so the file cannot count from 1.", number)
        possible = next((name for name in scheme.offered if name != scheme.default), scheme.default)
        for line in self.lines:
            cells = {(i - first, j - first): sure for i, j, sure in sorted(_cells(line))}
            yield tuple(Link((i,), (j,), scheme.default if sure else possible) for (i, j), sure in cells.items())

    def beside(
        self, located: Sequence[tuple[int, Pair | None]], scheme: Scheme, told: int | None, problems: Problems
    ) -> Iterator[tuple[int, Pair]]:
        """The pairs of a file of sentences, each with its line there, with these links on them. None is a bad line."""
        places = self._places([line for line, _ in located])
        both = [(place, line, pair) for place, (line, pair) in zip(places, located, strict=True) if pair]
        past_end = any(
            i == len(pair.tokens1) or j == len(pair.tokens2)
            for place, _, pair in both
            for i, j, _ in _cells(self.lines[place])
        )
        first = self.first_word(told, reaches_past_end=past_end)
        links = list(self.links(first, scheme))
        for place, line, pair in both:
            for side, tokens in enumerate((pair.tokens1, pair.tokens2)):
                last = max((max(link.sides[side]) for link in links[place]), default=-1)
                if last >= len(tokens):
                    cause = f"A link names word {last + first} of sentence {side + 1}, which has {len(tokens)} words"
                    problems.add(self.name, place + 1, f"{cause}, counted from {first}.")
                    break
            else:
                yield line, replace(pair, links=links[place])

    def _places(self, lines: Sequence[int]) -> Sequence[int]:
        """Which of our lines goes with each pair. Blank lines among the sentences may be here too, or not."""
        used = max((number for number, line in enumerate(self.lines, 1) if line.strip()), default=0)
        beside = [line - 1 for line in lines]
        if (
            len(self.lines) >= max(lines, default=0)
            and sum(bool(self.lines[at].strip()) for at in beside) == self.filled
        ):
            return beside
        if used <= len(lines) <= len(self.lines):
            return range(len(lines))
        count = used if used > len(lines) else len(self.lines)
        raise refusal(self.name, f"The file has {count:,} lines of links, for {len(lines):,} pairs.")


def _words(line: str) -> list[str]:
    return line.replace(",", " ").split()


def _cells(line: str) -> list[Cell]:
    return [(int(i), int(j), sign == "-") for i, sign, j in LINK.findall(line)]
