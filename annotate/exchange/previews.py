"""What an upload holds, and what importing it would do, before anything is stored."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from annotate.errors import Conflict, Refused
from annotate.exchange.matching import Matcher
from annotate.exchange.models import Upload
from annotate.exchange.options import Options
from annotate.exchange.spool import spooled
from annotate.exchange.uploads import TooSlow, call_off_counting, counting_jobs, local_copies, while_quick
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, JobState, Queue
from annotate.jobs.runs import Run
from annotate.projects.models import Project
from ists.chunks import spans
from ists.columns import ColumnsNeeded
from ists.errors import InputError, Question
from ists.filesets import MembersNeeded
from ists.findings import SHOWN_ROWS, Findings, TableSample
from ists.languages import SAMPLE, strange_languages
from ists.layout import HeaderNeeded
from ists.pairs import Pair
from ists.pharaoh import CountingNeeded
from ists.reading import read_pairs
from ists.records import Record
from ists.scheme import Scheme
from ists.tables import SheetNeeded

#: The option that answers each question.
ANSWERS: dict[type[InputError], str] = {
    ColumnsNeeded: "columns",
    HeaderNeeded: "header_row",
    SheetNeeded: "sheet",
    MembersNeeded: "member",
    CountingNeeded: "count_from",
}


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
    findings: Findings = field(default_factory=Findings)
    #: The option that has to be given before the files can be read.
    needs: str = ""
    notes: list[str] = field(default_factory=list)
    pairs: list[ShownPair] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    chunked: bool = False
    has_links: bool = False
    #: It is one of Ligature's own exports, so its links are most likely meant as gold.
    exported: bool = False
    #: These are None while `job` reads a large upload to its end.
    count: int | None = None
    counts: dict[str, int] | None = None
    job: Job | None = None
    similar: list[dict[str, Any]] = field(default_factory=list)
    problems: list[dict[str, Any]] = field(default_factory=list)
    unlisted: int = 0
    #: The problems are more than bad rows that could be skipped.
    refused: bool = False

    @property
    def table(self) -> TableSample | None:
        return self.findings.table

    def take(self, outcome: dict[str, Any]) -> None:
        for name, value in outcome.items():
            setattr(self, name, value)


def preview_upload(*, upload: Upload, options: Options, gold_if_exported: bool = False) -> Preview:
    assert upload.project is not None
    preview = Preview(upload.pk, upload.names)
    # Only what changes the counts is kept, so that a worker's counting holds for whatever else is chosen.
    options = replace(options, skip_bad=True, replace=False, overwrite=False, name="", show=())
    with local_copies(upload) as paths:
        try:
            _read_start(preview, upload.project, paths, replace(options, gold=False, suggestions=""))
        except InputError as error:
            preview.take(_refusal(error))
            return preview
        if not preview.has_links:
            options = replace(options, gold=False, suggestions="")
        elif gold_if_exported and preview.exported:
            options = replace(options, gold=True)
        with suppress(TooSlow):
            preview.take(_count(upload.project, paths, options, while_quick(upload)))
            return preview
    preview.job = _counting_job(upload, options)
    preview.take(preview.job.result or {})
    return preview


def _read_start(preview: Preview, project: Project, paths: Sequence[Path], options: Options) -> None:
    with closing(read_pairs(paths, options.columns, options.read_as(project), preview.findings)) as pairs:
        sample = list(islice(pairs, SAMPLE))
    records = [pair for pair in sample if isinstance(pair, Record)]
    preview.pairs = [_shown(pair, project.scheme) for pair in sample[:SHOWN_ROWS]]
    preview.other_columns = [*dict.fromkeys(name for pair in sample for name in pair.metadata)]
    preview.chunked = project.scheme.chunked and any(pair.chunked for pair in sample)
    preview.notes = [*strange_languages(sample, project.languages)]
    if misfit := next((record.misfit for record in records if record.misfit), ""):
        preview.notes.append(f"The files' links cannot be taken. {misfit}")
    else:
        preview.has_links = any(pair.links is not None for pair in sample)
        preview.exported = any(record.provenance is not None for record in records)


def _count(project: Project, paths: Sequence[Path], options: Options, tick: Callable[[int], None]) -> dict[str, Any]:
    """Those of a preview's fields that take reading the files to their end."""
    try:
        with spooled(project=project, paths=paths, options=options, tick=tick) as spool:
            matcher = Matcher(project, spool)
            for _ in matcher.slices():
                tick(spool.count)
    except InputError as error:
        return _refusal(error)
    return {
        **_problems(spool.findings.problems.error()),
        "count": spool.count,
        "counts": asdict(matcher.counts),
        "similar": [each._asdict() for each in matcher.examples],
        "other_columns": [*spool.columns],
    }


def _refusal(error: InputError) -> dict[str, Any]:
    return {**_problems(error), "refused": True, "needs": ANSWERS[type(error)] if isinstance(error, Question) else ""}


def _problems(error: InputError) -> dict[str, Any]:
    return {"problems": [*map(asdict, error.problems)], "unlisted": error.unlisted}


def _counting_job(upload: Upload, options: Options) -> Job:
    """One for these options and the project as it stands."""
    assert upload.project is not None
    state = [asdict(options), upload.project.size, [*upload.project.batches.values_list("pk", "stage")]]
    key = f"count:{upload.pk}:{hashlib.blake2b(orjson.dumps(state), digest_size=8).hexdigest()}"
    ours = counting_jobs(upload).filter(key=key).exclude(state=JobState.CANCELLED)
    if not ours.exists():
        call_off_counting(upload)
        about: dict[str, Any] = {"title": "Check the files", "project": upload.project, "interactive": True}
        with suppress(Conflict):  # Another tab was quicker.
            enqueue(
                count_upload, queue=Queue.IMPORTS, key=key, arguments={"upload": upload.pk, **asdict(options)}, **about
            )
    return counting_jobs(upload).filter(key=key)[0]


def count_upload(run: Run) -> dict[str, Any]:
    arguments = {**run.job.arguments}
    upload = Upload.objects.filter(pk=arguments.pop("upload")).first()
    if upload is None:
        raise Refused("The upload has been imported or discarded.")

    def tick(count: int) -> None:
        run.progress(0, 0, f"{count:,} pairs so far")

    with local_copies(upload) as paths:
        return _count(run.project, paths, Options.from_json(arguments), tick)


def _shown(pair: Pair, scheme: Scheme) -> ShownPair:
    first, second = (
        [" ".join(tokens[span.start : span.stop]) for span in spans(chunks or range(len(tokens)), len(tokens))]
        for tokens, chunks in ((pair.tokens1, pair.chunks1), (pair.tokens2, pair.chunks2))
    )
    return ShownPair(
        pair.id, first, second, None if pair.links is None else sum(link.counts_in(scheme) for link in pair.links)
    )
