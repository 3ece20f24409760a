"""A project's own edges from a table of three columns: start, relation and end. The header is optional."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ists import delimited, xlsx
from ists.errors import Problems, quoted, refusal
from knowledge.edges import MAX_TERM_LENGTH, RELATIONS, Edge
from knowledge.sources import PROJECT

MAX_EDGES = 50_000

#: A relation may be given by its name or by its phrase.
_RELATIONS = {said.lower(): name for name, relation in RELATIONS.items() for said in (name, relation.phrase)}


def own_edge(start: str, relation: str, end: str) -> Edge:
    """An edge of a project's own, or a ValueError that says what is wrong with its terms."""
    edge = Edge.of(start, relation, end, PROJECT)
    if not edge.start or not edge.end or edge.start == edge.end:
        raise ValueError("An edge needs two different terms.")
    if max(len(edge.start), len(edge.end)) > MAX_TERM_LENGTH:
        raise ValueError(f"A term has at most {MAX_TERM_LENGTH} characters.")
    return edge


def read_edges(path: Path) -> list[Edge]:
    """All the rows of a CSV, TSV or XLSX table, or an `InputError` that lists what is wrong with them."""
    if not path.is_file():
        raise refusal(str(path), "This is a folder, not a file." if path.is_dir() else "No such file.")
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
        except ValueError as error:
            problems.add(path.name, line, str(error))
    problems.raise_any()
    if not edges:
        raise refusal(path.name, "The table has no edges.")
    return edges


def _edge(cells: list[str]) -> Edge:
    if len(cells) < 3 or "".join(cells[3:]).strip():
        raise ValueError("A row needs three cells: start, relation and end.")
    start, relation, end = cells[:3]
    if (name := _RELATIONS.get(relation.strip().lower())) is None:
        raise ValueError(f"{quoted(relation)} is not a relation. Use one of {', '.join(RELATIONS)}.")
    return own_edge(start, name, end)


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

    dialect = delimited.settled(path, max(delimited.dialects(), key=fitting_rows))
    yield from delimited.read_rows(path, dialect, problems)
