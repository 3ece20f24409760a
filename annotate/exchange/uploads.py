"""Uploaded files, kept until they are imported, and the preview of what they hold."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from annotate.errors import Refused
from annotate.exchange.models import Upload
from annotate.jobs.models import UNFINISHED
from annotate.projects.models import Project
from ists.chunks import spans
from ists.columns import Columns, ColumnsNeeded
from ists.errors import InputError, Problem
from ists.languages import SAMPLE, strange_languages
from ists.pairs import Pair
from ists.pharaoh import CountingNeeded
from ists.preview import SHOWN, TableSample, sample_table
from ists.reading import ReadAs, read_pairs
from ists.records import Record
from ists.scheme import Scheme

MAX_BYTES = 200 << 20
MAX_FILES = 25
MAX_NAME_BYTES = 200
#: Up to this size, reading the files takes about a second, so a request does it.
QUICK_BYTES = 2 << 20
MAX_WAITING = 5
KEPT_FOR = timedelta(days=1)

TOO_LARGE = f"An upload may have at most {MAX_BYTES >> 20} MB. Split the files, or use the import_pairs command."


def announces_too_much(request: HttpRequest) -> bool:
    """Known from a header, before any of the body is read. Django reads no more than that header says."""
    length = request.headers.get("Content-Length", "")
    return length.isdecimal() and (len(length) > 15 or int(length) > MAX_BYTES)


def create_upload(*, project: Project, files: Sequence["UploadedFile[bytes]"]) -> Upload:
    names = [file.name or "" for file in files]
    if not 0 < len(files) <= MAX_FILES:
        raise Refused(f"Choose 1 to {MAX_FILES} files.")
    if len({name.casefold() for name in names}) < len(names):
        raise Refused("Two of the files have the same name.")
    if any(len(name.encode()) > MAX_NAME_BYTES for name in names):
        raise Refused(f"A file's name may have at most {MAX_NAME_BYTES} bytes.")
    _sweep(project)
    upload = Upload.objects.create(project=project, names=names, size=sum(file.size or 0 for file in files))
    for stored_name, file in zip(upload.stored_names, files, strict=True):
        default_storage.save(stored_name, file)
    return upload


def discard_upload(*, upload: Upload) -> None:
    for stored_name in upload.stored_names:
        default_storage.delete(stored_name)
    Upload.objects.filter(pk=upload.pk).delete()


@contextmanager
def local_copies(upload: Upload) -> Iterator[list[Path]]:
    """The files on this host, under the names that the user gave them."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in upload.names]
        for stored_name, path in zip(upload.stored_names, paths, strict=True):
            if not default_storage.exists(stored_name):
                raise Refused(f"{path.name} is not in this host's storage. Upload it again.")
            with default_storage.open(stored_name) as stored, path.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
        yield paths


def _sweep(project: Project) -> None:
    """Make room: uploads that no one went on to import do not pile up."""
    surplus = list(project.uploads.order_by("-pk").values_list("pk", flat=True)[MAX_WAITING - 1 :])
    stale = Upload.objects.filter(Q(pk__in=surplus) | Q(project=None) | Q(created__lt=timezone.now() - KEPT_FOR))
    for upload in stale.exclude(job__state__in=UNFINISHED):
        discard_upload(upload=upload)


@dataclass(frozen=True)
class ShownPair:
    """Each sentence is a list of its chunks or, where it has none, of its tokens."""

    id: str | None
    sentence1: list[str]
    sentence2: list[str]
    links: int | None


@dataclass
class Preview:
    id: int
    names: list[str]
    table: TableSample | None = None
    needs_columns: bool = False
    needs_counting: bool = False
    notes: list[str] = field(default_factory=list)
    pairs: list[ShownPair] = field(default_factory=list)
    #: None for large files, of which only the start is read now.
    count: int | None = None
    chunked: bool = False
    has_links: bool = False
    #: It is one of Ligature's own exports, so its links are most likely meant as gold.
    exported: bool = False
    problems: tuple[Problem, ...] = ()
    unlisted: int = 0


def preview_upload(*, upload: Upload, columns: Columns, count_from: int | None = None) -> Preview:
    assert upload.project is not None
    preview = Preview(upload.pk, upload.names)
    read_as = ReadAs(upload.project.scheme, upload.project.languages, "spare", count_from)
    whole, sample, misfit = upload.size <= QUICK_BYTES, [], ""
    with local_copies(upload) as paths:
        try:
            preview.table = sample_table(paths, columns)
            count = 0
            for count, pair in enumerate(islice(read_pairs(paths, columns, read_as), None if whole else SAMPLE), 1):
                preview.chunked |= pair.chunked and read_as.scheme.chunked
                preview.has_links |= pair.links is not None
                if isinstance(pair, Record):
                    preview.exported |= pair.provenance is not None
                    misfit = misfit or pair.misfit
                if count <= SAMPLE:
                    sample.append(pair)
            preview.count = count if whole else None
        except InputError as error:
            preview.needs_columns = isinstance(error, ColumnsNeeded)
            preview.needs_counting = isinstance(error, CountingNeeded)
            preview.problems, preview.unlisted = error.problems, error.unlisted
    preview.pairs = [_shown(pair, read_as.scheme) for pair in sample[:SHOWN]]
    preview.notes = [*strange_languages(sample, read_as.languages)]
    if misfit:
        preview.has_links = preview.exported = False
        preview.notes.append(f"The files' links cannot be taken. {misfit}")
    return preview


def _shown(pair: Pair, scheme: Scheme) -> ShownPair:
    first, second = (
        [" ".join(tokens[span.start : span.stop]) for span in spans(chunks or range(len(tokens)), len(tokens))]
        for tokens, chunks in ((pair.tokens1, pair.chunks1), (pair.tokens2, pair.chunks2))
    )
    return ShownPair(
        pair.id, first, second, None if pair.links is None else sum(link.counts_in(scheme) for link in pair.links)
    )
