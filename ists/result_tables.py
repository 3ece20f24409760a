"""Tables of systems' results, and how they are written for a terminal, a spreadsheet or a paper."""

import csv
import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ists.intervals import Estimate
from ists.linktable import inert
from ists.scoresheet import NO_LABEL, Gap, LabelFigures, Scoresheet, headings

Cell = str | int | float | Estimate


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    #: Sentences that a reader needs beside the figures, such as which pairs they are of.
    notes: Sequence[str] = ()

    def noting(self, notes: Sequence[str]) -> Self:
        return replace(self, notes=[*notes, *self.notes])

    def as_text(self) -> str:
        lines = [self.header, *([_written(cell, 4) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        sides = ["<" if each else ">" for each in self._worded()]
        rows = ("  ".join(map("{:{}{}}".format, line, sides, widths)).rstrip() for line in lines)
        return "\n".join((self.title, *rows, *self.notes)) + "\n"

    def as_csv(self) -> str:
        """An interval takes two more columns. The notes are the last, so that every row is a record."""
        stream = io.StringIO("\ufeff")  # Without a byte-order mark, Excel reads UTF-8 as Windows-1252.
        stream.seek(1)
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        ranged = [isinstance(cell, Estimate) for cell in self.rows[0]] if self.rows else [False] * len(self.header)
        header = [
            f"{name}{end}"
            for name, wide in zip(self.header, ranged, strict=True)
            for end in (("", " low", " high") if wide else ("",))
        ]
        writer.writerow(map(inert, (*header, "Notes")))
        writer.writerows([*(part for cell in row for part in _fields(cell)), inert(self._notes)] for row in self.rows)
        return stream.getvalue()

    def as_latex(self) -> str:
        """It needs the package booktabs."""
        header, *rows = ("    " + " & ".join(map(_typeset, row)) + r" \\" for row in (self.header, *self.rows))
        lines = (
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"  \centering\footnotesize",
            rf"  \begin{{tabular}}{{{''.join('l' if each else 'r' for each in self._worded())}}}",
            r"    \toprule",
            header,
            r"    \midrule",
            *rows,
            r"    \bottomrule",
            r"  \end{tabular}",
            rf"  \caption{{{_typeset(f'{self.title}. {self._notes}'.strip())}}}",
            r"\end{table}",
        )
        return "\n".join(lines) + "\n"

    @property
    def _notes(self) -> str:
        return " ".join(self.notes)

    def _worded(self) -> list[bool]:
        return [isinstance(cell, str) for cell in (self.rows[0] if self.rows else self.header)]


#: By the ending of their files.
WRITERS: Mapping[str, Callable[[Table], str]] = {"csv": Table.as_csv, "tex": Table.as_latex}

_INTERVALS = "Brackets hold 95% bootstrap intervals over pairs."


def tables_of(sheets: Mapping[str, Scoresheet], *, by_label: bool) -> dict[str, Table]:
    """For one system or two, on the same pairs, by the names of their files."""
    (first, sheet), *others = sheets.items()
    tables = {"figures": figure_table({name: each.figures() for name, each in sheets.items()})}
    for second, other in others:
        tables["test"] = gap_table(first, second, sheet.against(other))
    if by_label:
        tables["labels"] = label_table({name: each.by_label() for name, each in sheets.items()})
        tables["confusion"] = confusion_table(first, sheet)
    return tables


def figure_table(systems: Mapping[str, Mapping[str, Estimate]]) -> Table:
    header = ("System", *next(iter(systems.values()), ()))
    rows: list[list[Cell]] = [[name, *figures.values()] for name, figures in systems.items()]
    return Table("Figures against the gold", header, rows, [_INTERVALS])


def gap_table(first: str, second: str, gaps: Mapping[str, Gap]) -> Table:
    notes = [_INTERVALS, "p is two-sided, by approximate randomisation."]
    rows: list[list[Cell]] = [[name, *gap] for name, gap in gaps.items()]
    return Table(f"Paired test of {first} less {second}", ("Figure", "Difference", "p"), rows, notes)


def label_table(systems: Mapping[str, Sequence[LabelFigures]]) -> Table:
    header = ("System", "Label", "Gold links", "System's links", "Precision", "Recall", "F1")
    rows: list[list[Cell]] = [
        [name, *each] for name, labels in systems.items() for each in labels if each.gold_links or each.system_links
    ]
    return Table("Figures by label", header, rows, [_INTERVALS])


def confusion_table(name: str, sheet: Scoresheet) -> Table:
    names, matrix = headings(sheet.measure.scheme), sheet.confusion().tolist()
    shown = shown_places(names, matrix)
    rows: list[list[Cell]] = [[names[row], *(matrix[row][column] for column in shown)] for row in shown]
    return Table(f"Links by gold's label (rows) and {name}'s (columns)", ("Gold", *(names[n] for n in shown)), rows)


def shown_places(names: Sequence[str], matrix: Sequence[Sequence[int]]) -> list[int]:
    """The rows and columns of a confusion matrix that are worth showing: "no label" is only if a link has none."""
    return [n for n, name in enumerate(names) if name != NO_LABEL or any(matrix[n]) or any(row[n] for row in matrix)]


def _written(cell: Cell, places: int) -> str:
    if isinstance(cell, Estimate):
        return "{} [{}, {}]".format(*(_written(part, places) for part in cell))
    return f"{cell:z.{places}f}" if isinstance(cell, float) else str(cell)


def _fields(cell: Cell) -> Iterator[str | float]:
    for part in cell if isinstance(cell, Estimate) else (cell,):
        yield inert(part) if isinstance(part, str) else "" if math.isnan(part) else round(part, 6)


_LATEX = str.maketrans(
    {sign: rf"\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "“": "``", "”": "''"}
    # After the end of a row, LaTeX would read these as that row's options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | dict.fromkeys(map(chr, (*range(32), 127)), " ")
)


def _typeset(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell.translate(_LATEX)
    if isinstance(cell, Estimate) and math.isnan(cell.value):
        return "--"
    if isinstance(cell, Estimate):
        value, low, high = (_written(part, 3) for part in cell)
        return rf"${value}$ {{\tiny $[{low}, {high}]$}}"
    return "$<0.001$" if 0 < cell < 0.001 else f"${_written(cell, 3)}$"
