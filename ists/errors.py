"""What is wrong with a user's files, said all at once."""

from collections.abc import Iterable
from dataclasses import dataclass

#: Past this many problems the rest are only counted, so that a wholly wrong file costs no memory.
MAX_LISTED = 1000


@dataclass(frozen=True, slots=True)
class Problem:
    """`line` counts from 1, and is None when the whole file is at fault."""

    file: str
    line: int | None
    cause: str
    #: What `line` counts, in a file that has no lines to speak of.
    unit: str = "line"

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, {self.unit} {self.line}"
        return f"{place}: {self.cause}" if place else self.cause


class InputError(ValueError):
    """Files that cannot be read. Its text has one line for each of `problems`."""

    def __init__(self, problems: Iterable[Problem], unlisted: int = 0) -> None:
        self.problems = tuple(problems)
        self.unlisted = unlisted
        super().__init__(self.problems, unlisted)

    @property
    def lines(self) -> list[str]:
        more = [f"And {self.unlisted:,} more problems."] if self.unlisted else []
        return [*map(str, self.problems), *more]

    def __str__(self) -> str:
        return "\n".join(self.lines)


class Question(InputError):
    """The files can be read in several ways, and the user has to choose."""


def refusal(file: str, cause: str, line: int | None = None) -> InputError:
    """The error for one problem that makes it pointless to read on."""
    return InputError([Problem(file, line, cause)])


class Problems:
    """Collects problems while reading goes on."""

    def __init__(self) -> None:
        self.listed: list[Problem] = []
        self.unlisted = 0
        #: By file, where a problem's place is not a line.
        self.units: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self.listed)

    def __len__(self) -> int:
        return len(self.listed) + self.unlisted

    def add(self, file: str, line: int | None, cause: str) -> None:
        if len(self.listed) < MAX_LISTED:
            self.listed.append(Problem(file, line, cause, self.units.get(file, "line")))
        else:
            self.unlisted += 1

    def error(self, kind: type[InputError] = InputError) -> InputError:
        return kind(sorted(self.listed, key=lambda problem: (problem.file, problem.line or 0)), self.unlisted)

    def raise_any(self, kind: type[InputError] = InputError) -> None:
        if self.listed:
            raise self.error(kind)


def quoted(text: object, width: int = 40) -> str:
    """A user's value, cut short enough to stand in a one-line message."""
    shown = " ".join(str(text).split())
    return f'"{shown[:width]}…"' if len(shown) > width else f'"{shown}"'
