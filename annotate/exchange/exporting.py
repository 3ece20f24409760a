"""Exporting a selection, into a folder or as one file to download."""

import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from django.utils.text import get_valid_filename

from annotate.exchange.fetching import fetch
from annotate.exchange.selecting import Selection, Summary
from ists.pairs import Pair
from ists.writing import Format, write_files


class Download(NamedTuple):
    name: str
    content_type: str
    #: Open for reading; closing it frees its space.
    file: IO[bytes]
    summary: Summary


def export_to_folder(*, selection: Selection, folder: Path, file_format: Format) -> tuple[list[Path], Summary]:
    """Files of an earlier export are replaced only once all the new ones are whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
        paths, summary = _write(selection, Path(scratch), file_format)
        return [path.replace(folder / path.name) for path in paths], summary


def export_download(*, selection: Selection, file_format: Format) -> Download:
    with tempfile.TemporaryDirectory() as scratch:
        paths, summary = _write(selection, Path(scratch), file_format)
        if file_format != Format.SEMEVAL:
            content_type = "application/jsonl" if file_format == Format.JSONL else "text/csv; charset=utf-8"
            return Download(paths[0].name, content_type, paths[0].open("rb"), summary)
        path = Path(scratch, f"{_stem(selection)}.zip")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = str(summary).encode()
            for member in paths:
                archive.write(member, member.name)
        return Download(path.name, "application/zip", path.open("rb"), summary)


def _stem(selection: Selection) -> str:
    """One person's work carries their name, so that it is never taken for gold."""
    person = get_valid_filename(f"by-{selection.annotator}"[:40]) if selection.annotator else ""
    name = selection.project.name.encode()[:180].decode(errors="ignore")
    return f"{name}.{person}" if person else name


def _write(selection: Selection, folder: Path, file_format: Format) -> tuple[list[Path], Summary]:
    count = 0

    def counted() -> Iterator[Pair]:
        nonlocal count
        for pair in fetch(selection, in_full=file_format == Format.JSONL):
            count += 1
            yield pair

    paths = write_files(counted(), folder, _stem(selection), file_format)
    return paths, selection.summary(count)
