"""Importing pairs: all or nothing, as one batch, and never in an annotator's way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.db.models import F, Max
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from annotate.bulk import Turns
from annotate.errors import Refused
from annotate.exchange.amendments import amend
from annotate.exchange.batches import checked_name, clear_unfinished
from annotate.exchange.matching import Counts, Matcher
from annotate.exchange.models import Upload
from annotate.exchange.options import NO_OPTIONS, Options
from annotate.exchange.rows import ORIGINAL_ID, Staging
from annotate.exchange.spool import Spool, spooled
from annotate.exchange.turns import claim_turn, queue_turn, run_here
from annotate.exchange.uploads import TooSlow, call_off_counting, discard_upload, local_copies, while_quick
from annotate.jobs.models import Job
from annotate.jobs.runs import Run, Stopped
from annotate.projects.columns import checked_columns
from annotate.projects.models import Batch, Project, Stage
from annotate.suggestions.models import System
from annotate.suggestions.suggestions import request_suggestions
from annotate.suggestions.systems import drop_empty_systems

_CHANGES_AT_ONCE = 200


def import_files(
    *,
    project: Project,
    paths: Sequence[Path],
    options: Options = NO_OPTIONS,
    user: User | None = None,
    tick: Callable[[int], None] | None = None,
) -> Job:
    """Import in this process. The finished job's `message` says what was added, and its `result` counts it."""
    with spooled(project=project, paths=paths, options=options, tick=tick) as spool:
        return import_spool(project=project, spool=spool, user=user)


def import_upload(*, upload: Upload, user: User, options: Options = NO_OPTIONS) -> Job:
    """A small upload is imported before this returns, and a large one by a worker."""
    assert upload.project is not None
    _refuse_if_archived(upload.project)
    call_off_counting(upload)
    with suppress(TooSlow):
        tick = while_quick(upload)
        with local_copies(upload) as paths:
            job = import_files(project=upload.project, paths=paths, options=options, user=user, tick=tick)
        discard_upload(upload=upload)
        return job
    with transaction.atomic():
        job = queue_turn(run_import, upload.project, f"Import {upload}", user, {"upload": upload.pk, **asdict(options)})
        Upload.objects.filter(pk=upload.pk).update(job=job)
    return job


def run_import(run: Run) -> None:
    arguments = {**run.job.arguments}
    upload = Upload.objects.filter(pk=arguments.pop("upload", None)).first()
    if upload is None:
        clear_unfinished(run, run.project)
        raise Refused("The import was interrupted, and nothing was added. Start it again.")

    def tick(count: int) -> None:
        run.progress(0, 0, f"Checking the files: {count:,} pairs so far")

    with (
        local_copies(upload) as paths,
        spooled(project=run.project, paths=paths, options=Options.from_json(arguments), tick=tick) as spool,
    ):
        _store(run, spool)
    discard_upload(upload=upload)


def import_spool(*, project: Project, spool: Spool, user: User | None = None) -> Job:
    _refuse_if_archived(project)
    run = claim_turn(run_import, project, f"Import {', '.join(spool.files)}", user, {})
    try:
        job = run_here(run, lambda run: _store(run, spool))
    except Stopped:
        raise Refused("The import was cancelled, and nothing was added.") from None
    project.refresh_from_db(fields=["size", "last_position", "shown_columns"])
    return job


def _refuse_if_archived(project: Project) -> None:
    if project.archived:
        raise Refused(f"{project} is archived. Restore it in its settings first.")


def _store(run: Run, spool: Spool) -> None:
    project, options = Project.objects.get(pk=run.project.pk), spool.options
    name = checked_name(options.name or Truncator(", ".join(spool.files)).chars(120))
    show = checked_columns(options.show, [*spool.columns])
    try:
        clear_unfinished(run, project)
        with run.committing():
            number = project.batches.aggregate(last=Max("number", default=0))["last"] + 1
            about = {"name": name, "files": spool.files, "columns": [*spool.columns], "user_id": run.job.user_id}
            batch = project.batches.create(number=number, stage=Stage.IMPORTING, **about)
            system = _system(project, options.suggestions) if options.suggestions else None
        counts = _write(run, batch, spool, system)
        with run.committing():
            _publish(run, batch, spool, system, counts, show)
    except BaseException:
        with suppress(DatabaseError, Stopped):  # What stays is cleared by the next import.
            clear_unfinished(run, project)
        raise


def _system(project: Project, name: str) -> System:
    """A project's first is shown at once, unless people have begun with other suggestions."""
    first = not project.systems.exists() and not project.annotations.filter(latest__isnull=False).exists()
    return project.systems.get_or_create(name=name, defaults={"shown": first})[0]


def _write(run: Run, batch: Batch, spool: Spool, system: System | None) -> Counts:
    matcher, turns = Matcher(batch.project, spool), Turns()
    counts = matcher.counts
    staging = Staging(batch, system, spool.highest_id, counts)
    for new, changes, taken in matcher.slices():
        if new:
            with turns.take(), run.committing():
                staging.add(new, taken)
        for start in range(0, len(changes), _CHANGES_AT_ONCE):
            with turns.take(), run.committing():
                some = changes[start : start + _CHANGES_AT_ONCE]
                amend(batch, some, system, counts, overwrite=spool.options.overwrite)
        run.progress(counts.added + counts.already_there + counts.changed + counts.held_back, spool.count, "Storing")
    return counts


def _publish(run: Run, batch: Batch, spool: Spool, system: System | None, counts: Counts, show: list[str]) -> None:
    project = Project.objects.select_for_update(no_key=True).get(pk=batch.project_id)
    Project.objects.filter(pk=project.pk).update(
        size=F("size") + counts.added,
        last_position=F("last_position") + counts.added,
        shown_columns=[*dict.fromkeys([*project.shown_columns, *show])],
    )
    made = bool(counts.added or counts.changed)
    batch.stage, batch.counts, batch.message = Stage.READY, asdict(counts), _summary(counts, spool, system)
    if made:
        batch.save()
    else:
        batch.delete()
        drop_empty_systems(project)
    shown = counts.suggested if system and system.shown else 0
    if counts.changed or counts.added > counts.gold + shown:
        request_suggestions(project=project)
    skipped = spool.findings.problems.error().lines
    if skipped:
        run.log("\n".join(["These rows were skipped:", *skipped]))
    message = f"{batch.message} This is batch {batch.number}." if made else batch.message
    run.update(done=spool.count, total=spool.count, message=message)
    run.finish({**batch.counts, "batch": batch.number if made else None, "skipped": skipped})


def _summary(counts: Counts, spool: Spool, system: System | None) -> str:
    options = spool.options
    taken = f", {counts.gold:,} as gold" if counts.gold else ""
    if counts.suggested:
        taken = f", {counts.suggested:,} with suggestions by “{system}”"
    lines = [f"Added {counts.added:,} pair{pluralize(counts.added)}{taken}."]

    def say(count: int, sentence: str) -> None:
        """`sentence` has its verb in braces, as "{was,were}"."""
        if count:
            before, verbs, after = sentence.replace("}", "{", 1).split("{", 2)
            lines.append(f"{count:,} {before}{pluralize(count, verbs)}{after}")

    say(counts.repeated, "{row repeats,rows repeat} an earlier one.")
    say(counts.already_there, "{was,were} in the project already, and left unchanged.")
    say(counts.predicted, f"that {{was,were}} there got suggestions by “{system}”.")
    say(counts.changed - counts.predicted, "that {was,were} there changed; removing the batch undoes that.")
    say(counts.held_back, "{was,were} left unchanged, because of people's work. To change those too: --overwrite.")
    if not options.replace:
        advice = "To replace it instead, remove this batch and import with --replace."
        say(counts.similar, f"{{has,have}} the id and nearly the text of an earlier pair. {advice}")
    say(counts.renumbered, f"{{was,were}} given a new id; the old one is kept as “{ORIGINAL_ID}” in the metadata.")
    say(counts.bad, "bad {row was,rows were} skipped.")
    if spool.with_links and not (options.gold or options.suggestions):
        lines.append("The files' links were not taken: that needs an import as gold (--gold) or as suggestions.")
    if system and not system.shown:
        lines.append(f"Annotators see “{system}” once it is chosen in the project's settings.")
    return " ".join([*lines, *spool.notes, *spool.findings.choices])
