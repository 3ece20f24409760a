"""Asking for a project's suggestions, and the job that writes them in batches and in the queue's order."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import F, Q, QuerySet

from aligner.errors import PairTooLong
from annotate.errors import Conflict
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, Queue, Urgency
from annotate.jobs.runs import GiveWay, Run
from annotate.projects.models import Pair, Project
from annotate.suggestions.live import LiveAligner, live_aligner, live_model
from annotate.suggestions.models import FROM_FILE, Suggestion
from annotate.suggestions.pace import BATCH


def request_suggestions(*, project: Project, afresh: bool = False) -> None:
    """Have the live model suggest for pairs that lack a suggestion, or that no one has opened since it went live.

    `afresh` also redoes this model's own suggestions for unopened pairs.
    """
    with transaction.atomic():
        # The update is also the lock that `write_suggestions` takes before it finishes.
        Project.objects.filter(pk=project.pk).update(suggestion_round=F("suggestion_round") + int(afresh))
        with suppress(Conflict):
            enqueue(
                write_suggestions, title="Suggest links", queue=Queue.SUGGESTIONS, project=project, key=_key(project)
            )


def latest_suggestion_job(project: Project) -> Job | None:
    return project.jobs.filter(key=_key(project)).first()


def hurry_suggestions(project: Project) -> str:
    """An annotator is waiting, so the project's next batch goes first. Returns why it is not coming, if it is not."""
    job = latest_suggestion_job(project)
    if job and job.unfinished and job.urgency != Urgency.ANNOTATOR_WAITS:
        Job.objects.filter(pk=job.pk).update(urgency=Urgency.ANNOTATOR_WAITS)
    if job and (job.unfinished or job.error):
        return job.problem
    return "No suggestions are being written. A manager can ask for them on the project's page."


def _key(project: Project) -> str:
    return f"suggest:{project.pk}"


#: Finding the next pairs scans past the finished ones, so it is done for many batches at once.
LOOK_AHEAD = 20 * BATCH


def write_suggestions(run: Run) -> None:
    assert run.job.project_id is not None
    while True:
        with run.committing():
            # Whoever asks for suggestions locks the project too: either we see their pairs, or they see us finish.
            project = Project.objects.select_for_update(no_key=True).get(pk=run.job.project_id)
            stamp = _stamp(project, live_model(project).name)
            if not _pending(project, stamp).exists():
                run.finish()
                return
        _write_some(run, project, stamp)


def _stamp(project: Project, model: str) -> str:
    return f"{model}#{project.suggestion_round}"


def _pending(project: Project, stamp: str) -> QuerySet[Pair]:
    """Pairs that lack a suggestion, and those with an outdated one that no one has seen."""
    waiting = (Q(suggested_by="") | Q(planned=0)) & Q(vacant=True)
    return project.pairs.filter(waiting | Q(ahead=True)).exclude(suggested_by__in=(stamp, FROM_FILE))


def _write_some(run: Run, project: Project, stamp: str) -> None:
    pending = _pending(project, stamp)
    done = run.job.done
    total = done + pending.count()
    run.progress(done, total, run.job.message or "Loading the model")
    in_order = pending.order_by("-ahead", *project.queue_ordering)
    ids = list(in_order.values_list("pk", flat=True)[:LOOK_AHEAD])
    while ids:
        project.refresh_from_db()
        aligner = live_aligner(project, run)
        if _stamp(project, aligner.name) != stamp:
            return
        found = Pair.objects.in_bulk(ids[:BATCH])
        if not (pairs := [found[pk] for pk in ids[:BATCH] if pk in found]):
            return
        del pairs[aligner.pace.fitting([pair.to_ists() for pair in pairs]) :]
        del ids[: ids.index(pairs[-1].pk) + 1]
        suggestions = _suggest(run, aligner, pairs)
        run.job.done = done = done + len(pairs)
        run.job.message = " ".join(aligner.aligner.notes(aligner.graph)) or f"With the model “{aligner.name}”"
        with run.committing():
            _store(pending.filter(pk__in=[pair.pk for pair in pairs]), suggestions, stamp)
            run.update(done=done, total=total, message=run.job.message, error="")
        if run.others_waiting():
            raise GiveWay


def _suggest(run: Run, aligner: LiveAligner, pairs: Sequence[Pair]) -> list[Suggestion]:
    """A pair that the model refuses is named in the log, and is annotated without a suggestion."""
    try:
        outputs = aligner.align([pair.to_ists() for pair in pairs])
    except PairTooLong as error:
        run.log(str(error))
        rest = [pair for pair in pairs if pair.key != error.pair_id]
        return _suggest(run, aligner, rest) if rest else []
    return [Suggestion.of(pair, aligner.name, output) for pair, output in zip(pairs, outputs, strict=True)]


def _store(batch: QuerySet[Pair], suggestions: Sequence[Suggestion], stamp: str) -> None:
    # Read again under lock, since someone may have opened a pair while the model ran.
    pairs = {pair.pk: pair for pair in batch.select_for_update().order_by("pk").only("pk", "planned")}
    confidences = {suggestion.pair_id: suggestion.confidence for suggestion in suggestions}
    for pair in pairs.values():
        pair.suggested_by, pair.confidence = stamp, confidences.get(pair.pk)
    # An editor that has fetched a pair ahead may yet show its old suggestion.
    Suggestion.objects.filter(
        pair__in=[pk for pk, pair in pairs.items() if not pair.planned], on_request=False, system=None
    ).delete()
    Suggestion.objects.bulk_create(suggestion for suggestion in suggestions if suggestion.pair_id in pairs)
    Pair.objects.bulk_update(pairs.values(), ["suggested_by", "confidence"])
