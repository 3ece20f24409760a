"""Suggestions that a person asks for: on their own chunks, or for sentences that are in no project.

Neither may give away a pair that the person is annotating blind.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from annotate.errors import Refused
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, Queue, Urgency
from annotate.jobs.runs import GiveWay, Run
from annotate.projects.models import Project, State
from annotate.review import payloads
from annotate.review.models import Annotation, Condition, Kind, Status
from annotate.review.state import locked, settle
from annotate.review.work import check_chunks
from annotate.suggestions.live import live_aligner
from annotate.suggestions.models import Suggestion, as_json
from ists.languages import Languages
from ists.pairs import MAX_TOKENS, Pair
from ists.records import Record
from ists.tokens import tokenise


def request_resuggestion(*, annotation: Annotation, chunks1: Sequence[int], chunks2: Sequence[int]) -> Job:
    if annotation.pair.blind or annotation.kind == Kind.PRACTICE:
        raise Refused("This pair is annotated without suggestions.")
    check_chunks(annotation.pair, chunks1, chunks2)
    return enqueue_request(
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
    typed = []
    for number, pair in enumerate(pairs, 1):
        try:
            typed.append(typed_pair(pair["text1"], pair["text2"], project.languages))
        except Refused as error:
            raise Refused(f"Pair {number}: {error}") from None
    refuse_blind(user, typed)
    arguments = {"pairs": [(pair.tokens1, pair.tokens2) for pair in typed]}
    return enqueue_request(
        align, Urgency.ASKED_FOR, title="Align pairs", project=project, user=user, arguments=arguments
    )


def typed_pair(text1: str, text2: str, languages: Languages) -> Record:
    """Two sentences that a person has typed, if a model can take them."""
    tokens1, tokens2 = tokenise(text1, languages[0]), tokenise(text2, languages[1])
    for number, tokens in enumerate((tokens1, tokens2), 1):
        if not 0 < len(tokens) <= MAX_TOKENS:
            raise Refused(f"Sentence {number} has {len(tokens):,} tokens, and needs 1 to {MAX_TOKENS}.")
    return Record("1", tokens1, tokens2, texts=(text1, text2))


def refuse_blind(user: User | None, pairs: Sequence[Pair]) -> None:
    """None of `pairs` may be much like one that `user`, in any project, has yet to annotate without suggestions."""
    unfinished = Q(status__in=(Status.DRAFT, Status.LAPSED)) | Q(status=Status.SKIPPED, pair__state=State.OPEN)
    held = Annotation.objects.filter(unfinished, Q(pair__blind=True) | Q(kind=Kind.PRACTICE), user=user)
    blind = [(_spelling(one), _spelling(two)) for one, two in held.values_list("pair__tokens1", "pair__tokens2")]
    for number, pair in enumerate(pairs if blind else (), 1):
        first, second = _spelling(pair.tokens1), _spelling(pair.tokens2)
        if any(_alike(first, one) and _alike(second, two) for each in blind for one, two in (each, each[::-1])):
            name = f"Pair {number}" if len(pairs) > 1 else "This pair"
            raise Refused(f"{name} is too like one that you are annotating blind. Submit that one first.")


def _spelling(tokens: Sequence[str]) -> set[str]:
    """Its runs of three letters, whatever the case, spacing and punctuation."""
    letters = "".join(filter(str.isalnum, "".join(tokens).casefold()))
    return {letters[start : start + 3] for start in range(max(1, len(letters) - 2))}


def _alike(typed: set[str], held: set[str]) -> bool:
    """Most of the shorter is in the longer, so that adding, dropping or changing a word gets no one past."""
    return len(typed & held) >= max(0.7 * min(len(typed), len(held)), 0.4 * len(held))


def align(run: Run) -> list[dict[str, Any]]:
    """A batch at a time, so that a large request holds no one up and can be cancelled."""
    given = enumerate(run.job.arguments["pairs"], 1)
    pairs = [Pair(str(number), tuple(tokens1), tuple(tokens2)) for number, (tokens1, tokens2) in given]
    aligned: list[dict[str, Any]] = run.job.arguments.setdefault("aligned", [])
    refuse_blind(run.job.user, pairs)  # They may have been given one while this waited.
    aligner = live_aligner(run.project, run)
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


def enqueue_request(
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
