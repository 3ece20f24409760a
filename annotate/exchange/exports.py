"""What an export holds, and writing it. It is gold or one person's submitted work, never a draft or a suggestion."""

import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import get_valid_filename

from annotate.errors import Refused
from annotate.exchange.records import gold_records, work_records
from annotate.projects.models import Pair, Project, State
from annotate.projects.projects import count_states
from annotate.review.annotations import submitted_work
from annotate.review.filters import filter_pairs
from annotate.review.gold import gold_of
from annotate.review.models import Annotation, Gold, Revision
from ists.records import Record
from ists.writing import Format, write_files

_REASONS = {
    "open": "not finished",
    "disputed": "in dispute",
    "excluded": "excluded",
    "unsubmitted": "not submitted by this person",
    "filtered": "outside the filters",
    "joining": "that would join two splits",
}


@dataclass(frozen=True)
class Summary:
    exported: int
    #: How many pairs were left out, by reason.
    reasons: dict[str, int]

    @property
    def left_out(self) -> int:
        return sum(self.reasons.values())

    def __str__(self) -> str:
        why = ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in self.reasons.items())
        return (
            f"{self.exported:,} pair{pluralize(self.exported)}; {self.left_out:,} left out{f' ({why})' if why else ''}"
        )


@dataclass(frozen=True, kw_only=True)
class Selection:
    """`visible` holds the pairs that the user may inspect, and `filters` are those of the pair browser."""

    project: Project
    visible: QuerySet[Pair]
    filters: Mapping[str, Any] = field(default_factory=dict)
    annotator: str = ""
    #: With `annotator`: their work as it stood before they saw any feedback, gold or other person's work.
    independent: bool = False

    def gold(self) -> QuerySet[Gold]:
        return gold_of(self.project).filter(pair__in=filter_pairs(self.project, self.visible, **self.filters))

    def annotations(self) -> QuerySet[Annotation]:
        return self._by_annotator().filter(pair__in=filter_pairs(self.project, self.visible, **self.filters))

    def records(self, *, in_full: bool) -> Iterator[Record]:
        """`in_full` adds what only JSON Lines can hold: the text as typed, metadata and provenance."""
        if not self.annotator:
            return gold_records(self.gold(), in_full, self.project.scheme)
        revisions = Revision.objects.filter(
            pk__in=self.annotations().values("independent" if self.independent else "latest")
        )
        return work_records(revisions.order_by("annotation__pair__position"), in_full, self.project.scheme)

    def summary(self, exported: int | None = None) -> Summary:
        """`exported` is how many pairs were written, if they have been."""
        if exported is None:
            exported = self.annotations().count() if self.annotator else self.gold().count()
        reasons = count_states(self.project)
        eligible = reasons.pop(State.GOLD)
        if self.annotator:
            eligible, excluded = self._by_annotator().count(), reasons[State.EXCLUDED]
            reasons = {"excluded": excluded, "unsubmitted": self.project.size - excluded - eligible}
        reasons["filtered"] = eligible - exported
        return Summary(exported, {reason: count for reason, count in reasons.items() if count > 0})

    def _by_annotator(self) -> QuerySet[Annotation]:
        user = annotators_of(self.project).filter(username=self.annotator).first()
        if user is None:
            raise Refused(f"No one called “{self.annotator}” has submitted work in {self.project}.")
        work = Annotation.objects.filter(independent__isnull=False) if self.independent else submitted_work()
        mine = work.filter(project=self.project, user=user, pair__position__isnull=False)
        return mine.exclude(pair__state=State.EXCLUDED).order_by("pair__position")


def annotators_of(project: Project) -> QuerySet[User]:
    """Everyone who has submitted work, those who have left included."""
    work = submitted_work().filter(project=project, user=OuterRef("pk"))
    return User.objects.filter(Exists(work)).order_by("username")


class Download(NamedTuple):
    name: str
    content_type: str
    #: Open for reading; closing it frees its space.
    file: IO[bytes]
    summary: Summary


def export_to_folder(*, selection: Selection, folder: Path, file_format: Format) -> tuple[list[Path], Summary]:
    """Files of an earlier export are replaced only once all the new ones are whole."""
    file_format.check(selection.project.scheme)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
        paths, summary = _write(selection, Path(scratch), file_format)
        return [path.replace(folder / path.name) for path in paths], summary


def export_download(*, selection: Selection, file_format: Format) -> Download:
    with tempfile.TemporaryDirectory() as scratch:
        paths, summary = _write(selection, Path(scratch), file_format)
        if len(paths) == 1:
            content_type = "application/jsonl" if file_format == Format.JSONL else "text/csv; charset=utf-8"
            return Download(paths[0].name, content_type, paths[0].open("rb"), summary)
        path = Path(scratch, f"{_stem(selection)}.zip")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = str(summary).encode()
            for member in paths:
                archive.write(member, member.name)
        return Download(path.name, "application/zip", path.open("rb"), summary)


def file_stem(name: str) -> str:
    """A project's name, short enough to begin a file's."""
    return name.encode()[:170].decode(errors="ignore")


def by_name(username: str) -> str:
    return get_valid_filename(f"by-{username}"[:40])


def _stem(selection: Selection) -> str:
    """One person's work carries their name, so that it is never taken for gold."""
    person = by_name(selection.annotator) if selection.annotator else ""
    if person and selection.independent:
        person += ".independent"
    name = file_stem(selection.project.name)
    return f"{name}.{person}" if person else name


def _write(selection: Selection, folder: Path, file_format: Format) -> tuple[list[Path], Summary]:
    count = 0

    def counted() -> Iterator[Record]:
        nonlocal count
        for pair in selection.records(in_full=file_format == Format.JSONL):
            count += 1
            yield pair

    paths = write_files(counted(), folder, _stem(selection), file_format, selection.project.scheme)
    return paths, selection.summary(count)
