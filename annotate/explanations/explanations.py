"""Asking a worker to explain a pair. The explanation is the job's result, and lasts as long as that does."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from aligner.explanation import explain
from annotate.errors import Conflict
from annotate.jobs.jobs import awaited, path_of
from annotate.jobs.models import Job, Urgency
from annotate.jobs.runs import Run
from annotate.projects.models import Project
from annotate.review.suggestions import enqueue_request, refuse_blind, typed_pair
from annotate.suggestions.live import live_aligner
from ists.drawing import draw
from ists.links import Link
from ists.pairs import Pair
from ists.records import Record
from ists.scheme import Scheme

#: A warm worker takes a fraction of this, or a second more if it is amid a batch. A cold one is not waited for.
SECONDS_TO_WAIT = 2.0


def request_explanation(*, project: Project, user: User, text1: str, text2: str) -> Job:
    """The job, which has usually ended by now."""
    pair = typed_pair(text1, text2, project.languages)
    refuse_blind(user, [pair])
    arguments = {"text1": text1, "text2": text2, "tokens1": pair.tokens1, "tokens2": pair.tokens2}
    job = enqueue_request(
        write_explanation, Urgency.ASKED_FOR, title="Explain a pair", project=project, user=user, arguments=arguments
    )
    return awaited(job, SECONDS_TO_WAIT)


def write_explanation(run: Run) -> dict[str, Any]:
    pair = pair_of(run.job)
    aligner = live_aligner(run.project, run)
    (suggestion,) = aligner.align([pair])
    refuse_blind(run.job.user, [pair])  # They may have been given it while this waited.
    explanation = explain(pair, suggestion, aligner.scheme, run.project.languages)
    return {**explanation, "model": aligner.name, "notes": aligner.aligner.notes(aligner.graph)}


def explanations_by(*, project: Project, user: User) -> QuerySet[Job]:
    """Newest first."""
    return project.jobs.filter(user=user, handler=path_of(write_explanation))


def remove_explanation(*, job: Job) -> None:
    """A worker that is on it finds its claim gone, and stops."""
    job.delete()


def pair_of(job: Job) -> Record:
    given = job.arguments
    return Record("1", tuple(given["tokens1"]), tuple(given["tokens2"]), texts=(given["text1"], given["text2"]))


def finished(job: Job) -> Mapping[str, Any]:
    if job.result is None:
        raise Conflict(job.problem or f"There is no explanation to draw, since its job is {job.state}.")
    return dict(job.result)


def drawing_of(explanation: Mapping[str, Any], scheme: Scheme, width: int = 960) -> str:
    tokens1, tokens2, chunks1, chunks2 = (
        tuple(explanation[key]) for key in ("tokens1", "tokens2", "chunks1", "chunks2")
    )
    links = tuple(map(Link.from_json, explanation["links"]))
    return draw(Pair(None, tokens1, tokens2, chunks1, chunks2, links), scheme, width=width)
