"""Asking for suggestions."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from annotate.errors import Conflict, Refused
from annotate.jobs.models import Job, Queue
from annotate.jobs.running import Run
from annotate.jobs.services import enqueue
from annotate.projects.models import Project
from annotate.suggestions.writing import write_suggestions

MAX_WAITING_PER_USER = 5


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


def suggestion_problem(project: Project) -> str:
    """Why pairs that wait for their suggestions are not getting them; empty if they are."""
    job = latest_suggestion_job(project)
    if job and (job.unfinished or job.error):
        return job.problem
    return "No suggestions are being written. A manager can ask for them on the project's page."


def enqueue_interactive(
    handler: Callable[[Run], Any], *, title: str, project: Project, user: User, arguments: dict[str, Any]
) -> Job:
    if Job.objects.unfinished().filter(user=user, interactive=True).count() >= MAX_WAITING_PER_USER:
        raise Refused(f"You have {MAX_WAITING_PER_USER} requests waiting for a worker. Wait for them, or cancel one.")
    return enqueue(
        handler, title=title, queue=Queue.SUGGESTIONS, project=project, user=user, arguments=arguments, interactive=True
    )


def _key(project: Project) -> str:
    return f"suggest:{project.pk}"
