"""A project's own edges from a table of three columns: start, relation and end."""

import shutil
import tempfile
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotate.errors import Refused
from annotate.glossary.edges import set_edges
from annotate.projects.models import Project
from ists.errors import InputError
from knowledge.tables import read_edges

MAX_BYTES = 5 << 20
_PROBLEMS_SHOWN = 10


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
            edges = read_edges(path)
        except InputError as error:
            more = len(error.problems) + error.unlisted - _PROBLEMS_SHOWN
            lines = [*error.lines[:_PROBLEMS_SHOWN], *([f"And {more:,} more."] if more > 0 else [])]
            raise Refused("\n".join([*lines, "No edge was added."])) from error
    return set_edges(project=project, user=user, edges=edges)
