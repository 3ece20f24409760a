"""A project's own edges from a table of three columns: start, relation and end."""

import shutil
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotate.errors import Refused
from annotate.glossary.edges import MAX_EDGES, checked_edge, set_edges
from annotate.projects.models import Project
from ists import delimited, xlsx
from ists.errors import InputError, Problems, quoted, refusal
from knowledge.edges import RELATIONS, Edge

MAX_BYTES = 5 << 20
_PROBLEMS_SHOWN = 10

#: A relation may be given by its name or by its phrase.
_RELATIONS = {said.lower(): name for name, relation in RELATIONS.items() for said in (name, relation.phrase)}


def add_table(*, project: Project, user: User, file: "UploadedFile[bytes]") -> int:
    """Add every row, or none if any is wrong. Returns how many edges are new."""
    name = Path(file.name or "")
    if name.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx"):
        raise Refused(f"{name} is not a CSV, TSV or XLSX table.")
    if (file.size or 0) > MAX_BYTES:
        raise Refused(f"{name} is larger than {MAX_BYTES >> 20} MB.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name.stem[:50] + name.suffix)
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        try:
            edges = _read(path)
        except InputError as error:
            more = len(error.problems) + error.unlisted - _PROBLEMS_SHOWN
            lines = [*error.lines[:_PROBLEMS_SHOWN], *([f"And {more:,} more."] if more > 0 else [])]
            raise Refused("\n".join([*lines, "No edge was added."])) from error
    return set_edges(project=project, user=user, edges=edges)


def _read(path: Path) -> list[Edge]:
    problems = Problems()
    edges: list[Edge] = []
    filled = ((line, cells) for line, cells in _rows(path, problems) if "".join(cells).strip())
    for number, (line, cells) in enumerate(filled):
        if len(edges) > MAX_EDGES:
            raise refusal(path.name, f"The table has more than {MAX_EDGES:,} edges.")
        if number == 0 and len(cells) > 1 and cells[1].strip().lower() == "relation":
            continue
        try:
            edges.append(_edge(cells))
        except Refused as error:
            problems.add(path.name, line, str(error))
    problems.raise_any()
    if not edges:
        raise refusal(path.name, "The table has no edges.")
    return edges


def _edge(cells: list[str]) -> Edge:
    if len(cells) < 3 or "".join(cells[3:]).strip():
        raise Refused("A row needs three cells: start, relation and end.")
    start, relation, end = cells[:3]
    if (name := _RELATIONS.get(relation.strip().lower())) is None:
        raise Refused(f"{quoted(relation)} is not a relation. Use one of {', '.join(RELATIONS)}.")
    return checked_edge(start, name, end)


def _rows(path: Path, problems: Problems) -> Iterator[xlsx.Row]:
    if path.suffix.lower() == ".xlsx":
        with xlsx.open_sheets(path) as sheets:
            if len(sheets) > 1:
                raise refusal(path.name, "The workbook has several sheets. Save the one with the edges on its own.")
            for rows in sheets.values():
                yield from rows
        return

    def fitting_rows(dialect: delimited.Dialect) -> int:
        return sum(len(cells) == 3 for _, cells in islice(delimited.read_rows(path, dialect, Problems()), 10))

    yield from delimited.read_rows(path, max(delimited.dialects(path), key=fitting_rows), problems)
