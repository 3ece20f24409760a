"""A comparison's tables as files."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotate.errors import Refused
from annotate.systems.comparison import Comparison
from ists.result_tables import WRITERS, Cell, Table, confusion_table, figure_table, gap_table, label_table

TABLES = ("figures", "test", "labels", "batches", "confusion")
_CONTENT_TYPES = {"csv": "text/csv", "tex": "application/x-tex"}


def table_download(comparison: Comparison, *, table: str, file_format: str) -> HttpResponse:
    """Each file says which pairs it is of, and carries the page's warnings."""
    content = WRITERS[file_format](_table(comparison, table).noting([*comparison.notes, *comparison.warnings]))
    disposition = content_disposition_header(True, f"{comparison.project.name}-{table}.{file_format}")
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return HttpResponse(content, f"{_CONTENT_TYPES[file_format]}; charset=utf-8", headers=headers)


def _table(comparison: Comparison, name: str) -> Table:
    systems = comparison.ranked
    if comparison.confused is None:
        raise Refused("No system has results on this gold.")
    if name == "figures":
        return figure_table({each.entrant.name: each.figures for each in systems})
    if name == "labels":
        return label_table({each.entrant.name: each.labels for each in systems})
    if name == "confusion":
        return confusion_table(comparison.confused.entrant.name, comparison.confused.results.sheet)
    if name == "batches":
        rows: list[list[Cell]] = [
            [batch.number, batch.name, pairs, system.entrant.name, *figures.values()]
            for batch, pairs, every in comparison.by_batch
            for system, figures in zip(systems, every, strict=True)
        ]
        return Table("Figures by batch", ("Batch", "Name", "Pairs", "System", *comparison.measure.names), rows)
    if (test := comparison.test) is None:
        raise Refused("A paired test needs two systems.")
    return gap_table(test.first.name, test.second.name, test.gaps)
