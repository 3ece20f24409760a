"""A release's two files in Django's storage: its zip, and the splits that the next release builds on."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotate.errors import Refused
from annotate.publishing.models import Release
from ists.splits import Placements

_BLOCK = 1 << 20


@contextmanager
def scratch_folder(project_id: int) -> Iterator[Path]:
    """In the home and not in /tmp, which may be memory."""
    with tempfile.TemporaryDirectory(dir=settings.LIGATURE_HOME, prefix=_scratch(project_id)) as scratch:
        yield Path(scratch)


def store(release: Release, folder: Path, placements: Placements, report: Callable[[int, int], None]) -> None:
    """Zip `folder`, reporting in bytes. The files are a release's only once the caller saves the row."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    done, total = 0, sum(path.stat().st_size for path in paths)
    with tempfile.TemporaryFile(dir=settings.LIGATURE_HOME) as packed:
        with ZipFile(packed, "w") as archive:
            for path in paths:
                member = ZipInfo.from_file(path, release.stem / path.relative_to(folder), strict_timestamps=False)
                member.compress_type = ZIP_DEFLATED
                with path.open("rb") as source, archive.open(member, "w") as target:
                    while block := source.read(_BLOCK):
                        done += target.write(block)
                        report(done, total)
        release.size = packed.tell()
        packed.seek(0)
        release.sha256 = hashlib.file_digest(packed, "sha256").hexdigest()
        default_storage.save(zip_name(release), File(packed))
    default_storage.save(_splits(release), ContentFile(placements.to_bytes()))


def open_zip(release: Release) -> IO[bytes]:
    if release.deleted:
        raise Refused(f"{release} has been deleted.")
    if not default_storage.exists(name := zip_name(release)) or default_storage.size(name) != release.size:
        raise Refused(f"The file of {release}, {name}, is missing or has changed. Restore it from a backup.")
    return default_storage.open(name)


def copy_zip(release: Release, folder: Path) -> Path:
    """The copy appears whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    with open_zip(release) as stored, tempfile.TemporaryDirectory(dir=folder, prefix=".release-") as scratch:
        draft, digest = Path(scratch, f"{release.stem}.zip"), hashlib.sha256()
        with draft.open("wb") as copy:
            while block := stored.read(_BLOCK):
                copy.write(block)
                digest.update(block)
        if digest.hexdigest() != release.sha256:
            raise Refused(f"The file of {release}, {zip_name(release)}, has changed. Restore it from a backup.")
        return draft.replace(folder / draft.name)


def placements_of(release: Release) -> Placements:
    if not default_storage.exists(name := _splits(release)):
        raise Refused(f"The splits of {release}, {name}, are missing. Restore them from a backup, or split afresh.")
    with default_storage.open(name) as stored:
        return Placements.from_bytes(stored.read())


def discard_zip(release: Release) -> None:
    default_storage.delete(zip_name(release))


def discard_files(release: Release) -> None:
    discard_zip(release)
    default_storage.delete(_splits(release))


def discard_strays(project_id: int) -> None:
    """Delete the files that no release has: those of an interrupted run, or all those of a deleted project."""
    releases = Release.objects.filter(project=project_id).only("project", "folder", "deleted")
    kept = {*map(_splits, releases), *(zip_name(each) for each in releases if not each.deleted)}
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(_shelf(project_id))[1]:
            if (path := f"{_shelf(project_id)}/{name}") not in kept:
                default_storage.delete(path)
    for folder in settings.LIGATURE_HOME.glob(f"{_scratch(project_id)}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _scratch(project_id: int) -> str:
    return f".release-{project_id}-"


def _shelf(project_id: int) -> str:
    return f"releases/{project_id}"


def zip_name(release: Release) -> str:
    return f"{_shelf(release.project_id)}/{release.folder.hex}.zip"


def _splits(release: Release) -> str:
    return f"{_shelf(release.project_id)}/{release.folder.hex}.splits"
