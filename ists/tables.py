"""Pairs from the rows of a CSV, TSV or XLSX table."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from ists import delimited, xlsx
from ists.columns import Columns, Places, distinct, find, needed
from ists.errors import Problems, quoted, refusal
from ists.filesets import ACCEPTED, Kind, Table
from ists.languages import Languages
from ists.limits import MAX_CHARACTERS, MAX_COLUMNS, MAX_METADATA, TOO_MUCH_METADATA
from ists.pairs import Pair
from ists.records import Record
from ists.tokens import tokenise
from ists.xlsx import Row

#: How many rows that are not blank may come before the header.
_HEAD = 30


@dataclass(frozen=True, slots=True)
class Grid:
    """A table from its header on. `places` is None when the user has yet to choose the columns."""

    line: int
    header: list[str]
    places: Places | None
    rows: Iterator[Row]
    #: How many of the first rows are equally wide: evidence that the delimiter is the right one.
    regular_rows: int


@contextmanager
def open_grid(table: Table, columns: Columns, problems: Problems) -> Iterator[Grid]:
    path = table.path
    if table.kind == Kind.XLSX:
        with xlsx.open_sheets(path) as sheets:
            grids = {name: _grid(rows, columns) for name, rows in sheets.items()}
            found = [name for name, grid in grids.items() if grid.places and grid.regular_rows > 1]
            if len(found) > 1 and columns.sentence1 is None:
                cause = f"The sheets {quoted(found[0])} and {quoted(found[1])} both hold pairs. Save each on its own."
                raise refusal(path.name, cause)
            yield _checked(table, max(grids.values(), key=_likelihood, default=_grid(iter(()), columns)))
        return
    trials = {
        dialect: _grid(delimited.read_rows(path, dialect, Problems()), columns) for dialect in delimited.dialects(path)
    }
    dialect = max(trials, key=lambda dialect: _likelihood(trials[dialect]))
    if columns.header and all(name[0] == name[-1] == '"' for name in trials[dialect].header if name):
        dialect = dialect._replace(quoting=True)  # A program that quotes even the header has quoted every cell.
    rows = delimited.read_rows(path, dialect, problems)
    yield _checked(table, _grid(rows, columns))


def read_table(table: Table, columns: Columns, languages: Languages, problems: Problems) -> Iterator[tuple[int, Pair]]:
    name = table.path.name
    with open_grid(table, columns, problems) as grid:
        names = distinct(grid.header)
        if grid.places is None:
            raise needed(name, grid.line, names, columns)
        first, second, id_place = grid.places
        for line, cells in grid.rows:
            if columns.header and cells == grid.header:  # Files joined end to end repeat their header.
                continue
            if len(cells) > len(names):
                if table.kind != Kind.XLSX or len(cells) > MAX_COLUMNS:
                    cause = f"The row has {len(cells)} cells and the header {len(grid.header)}."
                    problems.add(name, line, f"{cause} Is there a stray delimiter in a sentence?")
                    continue
                names = distinct([*names, *[""] * (len(cells) - len(names))])
            cells += [""] * (len(names) - len(cells))
            metadata = {names[i]: cell.strip() for i, cell in enumerate(cells) if i not in grid.places and cell.strip()}
            if sum(map(len, metadata.values())) > MAX_METADATA:
                problems.add(name, line, TOO_MUCH_METADATA)
            pair_id = "" if id_place is None else cells[id_place].strip()
            if pair_id.endswith(".0") and pair_id[:-2].isdigit():  # pandas writes 12.0 once a column has a gap.
                pair_id = pair_id[:-2]
            texts = cells[first].strip(), cells[second].strip()
            tokens1, tokens2 = map(tokens_of, texts, languages)
            yield line, Record(pair_id or None, tokens1, tokens2, metadata=metadata, texts=texts)


def tokens_of(cell: str, language: str) -> tuple[str, ...]:
    """A cell's tokens. One far past the limit is left whole, to be refused at no cost."""
    return (cell,) if len(cell) > 2 * MAX_CHARACTERS else tokenise(cell, language)


def _grid(rows: Iterator[Row], columns: Columns) -> Grid:
    rows = _filled(rows)
    head = list(islice(rows, _HEAD))
    if not head:
        return Grid(1, [], None, rows, 0)
    widths = Counter(len(cells) for _, cells in head if len(cells) > 1)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    # A header with the wanted names, else the first row that is about as full as the others: titles are short.
    numbered = any(name and name.isdigit() for name in (columns.sentence1, columns.sentence2))
    named = (i for i, (_, cells) in enumerate(head) if columns.header and not numbered and find(cells, columns))
    wide = (i for i, (_, cells) in enumerate(head) if sum(map(bool, cells)) >= min(2, width))
    start = next(chain(named, wide), 0)
    line, header = head[start]
    if not columns.header:
        header = [f"column {number}" for number in range(1, max(width, len(header)) + 1)]
    places = find(header, columns) or (find(distinct(header), columns) if columns.sentence1 else None)
    body = head[start + columns.header :]
    return Grid(line, header, places, chain(body, rows), widths[width])


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows that are not blank, less their trailing blank cells."""
    for line, cells in rows:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield line, cells


def _likelihood(grid: Grid) -> tuple[bool, int]:
    return grid.places is not None, grid.regular_rows


def _checked(table: Table, grid: Grid) -> Grid:
    if len(grid.header) < 2:
        raise refusal(table.path.name, f"The file has fewer than two columns. {ACCEPTED}")
    if len(grid.header) > MAX_COLUMNS:
        raise refusal(table.path.name, f"The table has more than {MAX_COLUMNS} columns.", grid.line)
    return grid
