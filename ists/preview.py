"""What a table's columns are, for a user who has to choose among them."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ists.columns import Columns, Places, distinct, find, usual_id
from ists.errors import Problems
from ists.filesets import Kind, Table, recognise
from ists.jsonl import is_own, read_records
from ists.tables import open_grid

SHOWN = 5


@dataclass(frozen=True, slots=True)
class TableSample:
    """The column names and first rows. `chosen` names the columns that would be read, as far as they are known."""

    names: list[str]
    rows: list[list[str]]
    chosen: Columns


def sample_table(paths: list[Path], columns: Columns) -> TableSample | None:
    """None when the files have no columns to choose among."""
    table = next((each for each in recognise(paths) if isinstance(each, Table) and each.kind != Kind.BITEXT), None)
    if table is None:
        return None
    if table.kind == Kind.JSONL:
        records = [record for _, record in islice(read_records(table.path, Problems()), SHOWN)]
        if not records or is_own(records[0]):
            return None
        names = list(records[0])
        rows = [[str(record.get(name, "")) for name in names] for record in records]
        return TableSample(names, rows, _chosen(names, find(names, columns), columns))
    with open_grid(table, columns, Problems()) as grid:
        names = distinct(grid.header)
        rows = [(cells + [""] * len(names))[: len(names)] for _, cells in islice(grid.rows, SHOWN)]
        return TableSample(names, rows, _chosen(names, grid.places, columns))


def _chosen(names: list[str], places: Places | None, columns: Columns) -> Columns:
    if places is None:
        place = usual_id(names) if columns.id is None else None
        return columns if place is None else replace(columns, id=names[place])
    id_name = "" if places.id is None else names[places.id]
    return Columns(names[places.sentence1], names[places.sentence2], id_name, columns.header)
