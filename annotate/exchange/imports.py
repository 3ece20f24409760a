"""Importing pairs: all or nothing, one import a project at a time, and never in an annotator's way."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import DatabaseError, IntegrityError, transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.text import Truncator

from annotate.errors import Conflict, Refused
from annotate.exchange import rows
from annotate.exchange.models import Import, Upload
from annotate.exchange.rows import DROPPED, Links, Spool, spooled
from annotate.exchange.serializers import links_of
from annotate.exchange.uploads import QUICK_BYTES, discard_upload, local_copies
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import PULSE, Job, JobState, Queue
from annotate.jobs.runs import Run, Stopped
from annotate.projects.models import Project
from annotate.suggestions.suggestions import request_suggestions
from ists.columns import USUAL, Columns

#: An import that has shown no life for this long was killed, and the next one takes over.
ABANDONED_AFTER = 3 * PULSE
SECONDS_TO_WAIT = 20


def import_files(
    *,
    project: Project,
    paths: Sequence[Path],
    columns: Columns = USUAL,
    links: Links = DROPPED,
    user: User | None = None,
) -> Job:
    """Import in this process. The finished job's `message` says what was added, and its `result` counts it."""
    with spooled(project=project, paths=paths, columns=columns, links=links) as spool:
        return import_spool(project=project, spool=spool, user=user)


def import_upload(*, upload: Upload, user: User, columns: Columns = USUAL, links: Links = DROPPED) -> Job:
    """A small upload is imported before this returns, and a large one by a worker."""
    assert upload.project is not None
    if upload.size <= QUICK_BYTES:
        with local_copies(upload) as paths:
            job = import_files(project=upload.project, paths=paths, columns=columns, links=links, user=user)
        discard_upload(upload=upload)
        return job
    _abandon_if_dead(upload.project)
    arguments = {"upload": upload.pk, "columns": asdict(columns), **asdict(links)}
    with transaction.atomic():
        job = enqueue(run_import, arguments=arguments, **_job_fields(upload.project, str(upload), user))
        Upload.objects.filter(pk=upload.pk).update(job=job)
    return job


def run_import(run: Run) -> None:
    arguments = run.job.arguments
    upload = Upload.objects.filter(pk=arguments.get("upload")).first()
    project = run.job.project
    assert project is not None
    if upload is None:
        rows.clear(run, project)
        raise Refused("The import was interrupted, and nothing was added. Start it again.")

    def tick(count: int) -> None:
        run.progress(0, 0, f"Checking the files: {count:,} pairs so far")

    with (
        local_copies(upload) as paths,
        spooled(
            project=project, paths=paths, columns=Columns(**arguments["columns"]), links=links_of(arguments), tick=tick
        ) as spool,
    ):
        _store(run, spool)
    discard_upload(upload=upload)


def import_spool(*, project: Project, spool: Spool, user: User | None = None) -> Job:
    run = _claim(project, spool.names, user)
    try:
        _store(run, spool)
    except Stopped:
        raise Refused("The import was cancelled, and nothing was added.") from None
    except BaseException as error:
        with suppress(DatabaseError):
            run.claimed.update(state=JobState.FAILED, error=str(error) or "Interrupted.", finished=timezone.now())
        raise
    run.job.refresh_from_db()
    project.refresh_from_db(fields=["size", "last_position"])
    return run.job


def _job_fields(project: Project, names: str, user: User | None) -> dict[str, Any]:
    title = Truncator(f"Import {names}").chars(120)
    return {"title": title, "queue": Queue.IMPORTS, "project": project, "user": user, "key": _key(project)}


def _key(project: Project) -> str:
    return f"import:{project.pk}"


def _claim(project: Project, names: str, user: User | None) -> Run:
    """A job that is ours from the start, so that no worker races for it. Its key shuts other imports out."""
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while time.monotonic() < deadline:
        _abandon_if_dead(project)
        with suppress(IntegrityError), transaction.atomic():
            job = Job.objects.create(
                handler=f"{__name__}.{run_import.__name__}",
                state=JobState.RUNNING,
                heartbeat=timezone.now(),
                **_job_fields(project, names, user),
            )
            return Run(job)
        if Job.objects.filter(key=_key(project), state=JobState.QUEUED).exists():
            break
        time.sleep(0.2)
    raise Conflict(f"Another import into {project} is under way. Wait for it, or cancel it on the project's page.")


def _abandon_if_dead(project: Project) -> None:
    # Safe even if it still lives: each of its writes first checks that its job is running.
    now = timezone.now()
    Job.objects.filter(key=_key(project), state=JobState.RUNNING, heartbeat__lt=now - ABANDONED_AFTER).update(
        state=JobState.FAILED, error="The import was interrupted, and nothing was added.", finished=now
    )


def _store(run: Run, spool: Spool) -> None:
    project = Project.objects.get(jobs=run.job)
    earlier = project.imports.filter(digest=spool.digest).first()
    if earlier and spool.links.suggestions:
        raise Refused(f"{project} has these pairs already. For these suggestions, import into a new project.")
    if earlier and spool.links.gold and not earlier.gold:
        raise Refused(f"{project} has these pairs already, without their links. For gold, import into a new project.")
    try:
        rows.clear(run, project)
        counts = rows.Counts(already_there=spool.count) if earlier else rows.stage(run, project, spool)
        with run.committing():
            Project.objects.filter(pk=project.pk).update(
                size=project.size + counts.added, last_position=project.size + counts.added
            )
            if counts.added:
                Import.objects.create(project=project, digest=spool.digest, gold=spool.links.gold)
            if counts.added > counts.gold + counts.suggested:
                request_suggestions(project=project)
            run.update(done=spool.count, total=spool.count, message=_summary(counts, spool))
            run.finish(asdict(counts))
    except BaseException:
        with suppress(DatabaseError):  # What stays is invisible, and the next import clears it.
            rows.clear(run, project)
        raise


def _summary(counts: rows.Counts, spool: Spool) -> str:
    taken = f", {counts.gold:,} as gold" if counts.gold else ""
    if counts.suggested:
        taken = f", {counts.suggested:,} with suggestions by “{spool.links.suggestions}”"
    lines = [f"Added {counts.added:,} pair{pluralize(counts.added)}{taken}."]
    if known := counts.already_there:
        lines.append(f"{known:,} {pluralize(known, 'was,were')} in the project already, and left unchanged.")
    if counts.renumbered:
        lines.append(
            f"{counts.renumbered:,} got a new id, since other pairs have theirs; "
            f"the old one is kept as “{rows.ORIGINAL_ID}” in the metadata."
        )
    if counts.added and spool.with_links and not (spool.links.gold or spool.links.suggestions):
        lines.append("The files' links were not taken: that needs an import as gold (--gold) or as suggestions.")
    return " ".join([*lines, *spool.notes])
