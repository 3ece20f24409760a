"""Suggestions that a person asks for: on their own chunks, or for sentences that are in no project.

Neither may give away a pair that the person is annotating blind.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User

from annotate.errors import Refused
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, Queue, Urgency
from annotate.jobs.runs import GiveWay, Run
from annotate.projects.duplicates import fingerprint
from annotate.projects.models import Pair as StoredPair
from annotate.projects.models import Project
from annotate.review import payloads
from annotate.review.models import Annotation, Condition, Kind
from annotate.review.state import locked, settle
from annotate.review.work import check_chunks
from annotate.suggestions.live import live_aligner
from annotate.suggestions.models import Suggestion, as_json
from ists.pairs import MAX_TOKENS, Pair
from ists.tokens import tokenise


def request_resuggestion(*, annotation: Annotation, chunks1: Sequence[int], chunks2: Sequence[int]) -> Job:
    if annotation.pair.blind or annotation.kind == Kind.PRACTICE:
        raise Refused("This pair is annotated without suggestions.")
    check_chunks(annotation.pair, chunks1, chunks2)
    return _enqueue(
        resuggest,
        Urgency.ANNOTATOR_WAITS,
        title="Suggest links for new chunks",
        project=annotation.project,
        user=annotation.user,
        arguments={"annotation": annotation.pk, "chunks1": chunks1, "chunks2": chunks2},
    )


def resuggest(run: Run) -> None:
    """It changes none of the person's links, and acceptance still goes by the first suggestion shown."""
    arguments = run.job.arguments
    annotation = Annotation.objects.select_related("pair", "project").get(pk=arguments["annotation"])
    pair = replace(annotation.pair.to_ists(), chunks1=tuple(arguments["chunks1"]), chunks2=tuple(arguments["chunks2"]))
    aligner = live_aligner(annotation.project, run)
    suggestion = Suggestion.of(annotation.pair, aligner.name, aligner.align([pair])[0], on_request=True)
    with run.committing(), locked(annotation.pair):
        suggestion.save()
        row = Annotation.objects.filter(pk=annotation.pk)
        if not row.filter(suggestion=None).update(suggestion=suggestion, condition=Condition.ASSISTED):
            row.update(resuggestion=suggestion)
        settle(annotation.pair)
        run.finish(payloads.suggestion(suggestion, aligner.scheme))


def request_alignment(*, project: Project, user: User, pairs: Sequence[Mapping[str, str]]) -> Job:
    tokenised = [
        (tokenise(pair["text1"], project.language1), tokenise(pair["text2"], project.language2)) for pair in pairs
    ]
    # A manager may be annotating too, here or in another project.
    held = StoredPair.objects.filter(blind=True, annotations__user=user, annotations__status__in=["draft", "lapsed"])
    blind = {fingerprint(*tokens) for tokens in held.values_list("tokens1", "tokens2")}
    for number, sentences in enumerate(tokenised, 1):
        if not all(0 < len(tokens) <= MAX_TOKENS for tokens in sentences):
            raise Refused(f"Pair {number}: each sentence needs 1 to {MAX_TOKENS} tokens.")
        if fingerprint(*sentences) in blind:
            raise Refused(f"Pair {number} is one that you are annotating blind.")
    return _enqueue(
        align, Urgency.ASKED_FOR, title="Align pairs", project=project, user=user, arguments={"pairs": tokenised}
    )


def align(run: Run) -> list[dict[str, Any]]:
    """A batch at a time, so that a large request holds no one up and can be cancelled."""
    assert run.job.project is not None
    given = enumerate(run.job.arguments["pairs"], 1)
    pairs = [Pair(str(number), tuple(tokens1), tuple(tokens2)) for number, (tokens1, tokens2) in given]
    aligned: list[dict[str, Any]] = run.job.arguments.setdefault("aligned", [])
    aligner = live_aligner(run.job.project, run)
    while True:
        batch = pairs[len(aligned) :]
        del batch[aligner.pace.fitting(batch) :]
        for pair, output in zip(batch, aligner.align(batch), strict=True):
            aligned.append({"tokens1": pair.tokens1, "tokens2": pair.tokens2, "model": aligner.name, **as_json(output)})
        run.update(done=len(aligned), total=len(pairs))
        if len(aligned) == len(pairs):
            return aligned
        if run.others_waiting():
            run.update(arguments=run.job.arguments)
            raise GiveWay


MAX_WAITING_PER_USER = 5


def _enqueue(
    handler: Callable[[Run], Any],
    urgency: Urgency,
    *,
    title: str,
    project: Project,
    user: User,
    arguments: dict[str, Any],
) -> Job:
    if Job.objects.unfinished().filter(user=user, interactive=True).count() >= MAX_WAITING_PER_USER:
        raise Refused(f"You have {MAX_WAITING_PER_USER} requests waiting for a worker. Wait for them, or cancel one.")
    return enqueue(
        handler,
        title=title,
        queue=Queue.SUGGESTIONS,
        project=project,
        user=user,
        arguments=arguments,
        interactive=True,
        urgency=urgency,
    )
