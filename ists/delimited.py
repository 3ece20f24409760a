"""The rows of a CSV or TSV file."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ists.errors import Problems
from ists.text import read_lines
from ists.xlsx import Row


class Dialect(NamedTuple):
    """Without `quoting`, quotes are text like any other."""

    delimiter: str
    quoting: bool = True


def dialects(path: Path) -> tuple[Dialect, ...]:
    """The dialects to try, likeliest first."""
    if path.suffix.lower() == ".csv":
        return tuple(map(Dialect, ",;\t|"))
    return (Dialect("\t", quoting=False), *map(Dialect, ",;|"))


def read_rows(path: Path, dialect: Dialect, problems: Problems) -> Iterator[Row]:
    """Each row with the line it starts on."""
    if not dialect.quoting:
        yield from enumerate((line.rstrip("\n").split(dialect.delimiter) for line in read_lines(path)), 1)
        return
    reader = csv.reader(read_lines(path), delimiter=dialect.delimiter, strict=True, skipinitialspace=True)
    while True:
        start = reader.line_num + 1
        try:
            yield start, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "expected after" in str(error):
                cause = 'Text follows a closing quote. Put the whole cell in quotes, and write "" for each inside it.'
            else:
                cause = f"A quote is never closed, or a cell has more than {csv.field_size_limit():,} characters."
            problems.add(path.name, start, cause)
