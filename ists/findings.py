"""What reading a user's files has found besides their pairs: what it chose for them, and what else they may choose."""

from dataclasses import dataclass, field

from ists.columns import Columns
from ists.errors import Problems

SHOWN_ROWS = 5


@dataclass(frozen=True, slots=True)
class TableSample:
    """The column names and first rows. `chosen` names the columns that are read, as far as they are known."""

    names: list[str]
    rows: list[list[str]]
    chosen: Columns
    #: The rows that could be its header, each with its number. Empty for records, whose keys are their header.
    top: list[tuple[int, str]] = field(default_factory=list)


@dataclass(slots=True)
class Findings:
    #: The bad rows.
    problems: Problems = field(default_factory=Problems)
    #: A sentence for each choice that was made without the user.
    choices: list[str] = field(default_factory=list)
    #: Of the table that a question is about, or else of the first.
    table: TableSample | None = None
    #: A workbook's sheets and an archive's files, each with whether it is read.
    sheets: dict[str, bool] = field(default_factory=dict)
    members: dict[str, bool] = field(default_factory=dict)
    #: Of the text files, without repeats.
    encodings: dict[str, None] = field(default_factory=dict)

    def say(self, choice: str) -> None:
        if choice not in self.choices:
            self.choices.append(choice)
