"""The rows of a CSV or TSV file."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ists.errors import Problems
from ists.text import read_lines
from ists.xlsx import Row


def delimiters(path: Path) -> str:
    """The delimiters to try, likeliest first."""
    return ",;\t|" if path.suffix.lower() == ".csv" else "\t,;|"


def read_rows(path: Path, delimiter: str, problems: Problems, *, quoting: bool) -> Iterator[Row]:
    """Each row with the line it starts on. Without `quoting`, quotes are text like any other."""
    if not quoting:
        yield from enumerate((line.rstrip("\n").split(delimiter) for line in read_lines(path)), 1)
        return
    reader = csv.reader(read_lines(path), delimiter=delimiter, strict=True, skipinitialspace=True)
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
