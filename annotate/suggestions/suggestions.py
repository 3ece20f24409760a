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
from annotate.projects.models import OPEN_LANE, Pair, Project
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
    chosen: dict[str, list[int]] = {}
    while True:
        with run.committing():
            # Whoever asks for suggestions locks the project too: either we see their pairs, or they see us finish.
            project = Project.objects.select_for_update(no_key=True).get(pk=run.job.project_id)
            live = live_model(project)
            stamp = _stamp(project, live.name)
            pending = None if live.quick and stamp not in chosen else _pending(project, stamp, chosen.get(stamp))
            if pending is not None and not pending.exists():
                run.finish()
                return
        if pending is None:
            # Chosen once, since new confidences can bring other pairs to the front without end.
            chosen[stamp] = _next_pairs(project, RENEWED_AHEAD)
        else:
            _write_some(run, project, stamp, pending)


#: A quick version renews the suggestions of this many pairs at the head of each lane, and more as people near them.
RENEWED_AHEAD = 100


def renew_next_pairs(project: Project) -> None:
    """Ask again once annotators are halfway through what a quick version has renewed."""
    if (live := live_model(project)).quick:
        near = _next_pairs(project, RENEWED_AHEAD // 2)
        if _pending(project, _stamp(project, live.name), near).exists():
            request_suggestions(project=project)


def _next_pairs(project: Project, count: int) -> list[int]:
    unopened = project.pairs.filter(vacant=True, planned=0).order_by(*project.queue_ordering)
    lanes = [OPEN_LANE, *project.assignments.values_list("pk", flat=True)]
    return [pk for lane in lanes for pk in unopened.filter(lane=lane).values_list("pk", flat=True)[:count]]


def _stamp(project: Project, model: str) -> str:
    return f"{model}#{project.suggestion_round}"


def _pending(project: Project, stamp: str, near: Sequence[int] | None) -> QuerySet[Pair]:
    """Pairs that lack a suggestion, and those with an outdated one that no one has seen.

    Where some pairs are `near`, another model's suggestion of this round will do for the rest.
    """
    outdated = Q(planned=0)
    if near is not None:
        outdated &= Q(pk__in=near) | ~Q(suggested_by__endswith=_stamp(project, ""))
    waiting = (Q(suggested_by="") | outdated) & Q(vacant=True)
    return project.pairs.filter(waiting | Q(ahead=True)).exclude(suggested_by__in=(stamp, FROM_FILE))


def _write_some(run: Run, project: Project, stamp: str, pending: QuerySet[Pair]) -> None:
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
