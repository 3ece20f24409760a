"""Writing all of an installation's data into one zip file, while people go on working."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.utils import timezone

from annotate.database import copy_sqlite
from annotate.errors import Refused
from annotate.graph.store import current_store
from annotate.operations import tables

FORMAT = 1
MANIFEST, TABLES, FILES, GRAPH = "manifest.json", "tables/", "files/", "knowledge.sqlite3"


def back_up(*, path: Path) -> None:
    """`path` appears whole or not at all, and only its owner may read it: it holds password hashes."""
    if path.exists():
        raise Refused(f"{path} exists. Choose another name.")
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
        draft = Path(scratch, "draft.zip")
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                write_database(archive)
                # A file is stored before a row names it, so files are listed after the rows are read.
                _write_files(archive)
                _write_graph(archive, Path(scratch, GRAPH))
            file.flush()
            os.fsync(file)
        draft.rename(path)


def write_database(archive: ZipFile) -> None:
    described = {}
    with tables.snapshot():
        migrations = tables.migrations()
        for model in tables.tables():
            with archive.open(f"{TABLES}{model._meta.label}.jsonl", "w", force_zip64=True) as file:
                rows = tables.write_rows(model, file)
            described[model._meta.label] = {"columns": tables.columns(model), "rows": rows}
    manifest = {"format": FORMAT, "made": timezone.now().isoformat(), "migrations": migrations, "tables": described}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def _write_files(archive: ZipFile) -> None:
    for name in _stored(""):
        # An upload is deleted once it has been imported, which may be now.
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as stored,
            archive.open(FILES + name, "w", force_zip64=True) as file,
        ):
            shutil.copyfileobj(stored, file)


def _stored(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (folder + name for name in names)
        for inner in folders:
            yield from _stored(f"{folder}{inner}/")


def _write_graph(archive: ZipFile, copy: Path) -> None:
    store = current_store()
    if store.kind == "SQLite" and store.counts():
        copy_sqlite(store.location, copy)
        archive.write(copy, GRAPH)
