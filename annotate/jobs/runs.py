"""The worker's side of a job: claiming it, reporting on it, and ending it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, close_old_connections, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from aligner.errors import ModelError
from annotate.errors import Refused
from annotate.jobs.models import Job, JobQuerySet, JobState, Urgency, logged
from annotate.projects.models import Project
from ists.errors import InputError
from knowledge.store import StoreUnavailable

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(seconds=10)
SECONDS_BETWEEN_REPORTS = 0.5

#: The runs of this process, which its pulse keeps alive.
active: set["Run"] = set()


class Stopped(Exception):
    """The job was cancelled, or handed to another worker."""


class GiveWay(Exception):
    """A handler raises this to let waiting jobs go first. It is called again after them."""


class Run:
    """One worker's claim on a job. Its methods raise Stopped once the claim is gone."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = float("-inf")

    @property
    def project(self) -> Project:
        """For a handler whose jobs always have one."""
        assert self.job.project is not None
        return self.job.project

    @property
    def claimed(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim, state=JobState.RUNNING)

    def update(self, **fields: Any) -> None:
        if not self.claimed.update(heartbeat=timezone.now(), **fields):
            raise Stopped

    def progress(self, done: int, total: int, message: str = "") -> None:
        """Cheap enough to call at every step: it writes at most twice a second."""
        if done >= total > 0 or time.monotonic() - self._reported >= SECONDS_BETWEEN_REPORTS:
            self.update(done=done, total=total, message=message, error="")
            self._reported = time.monotonic()

    def log(self, line: str) -> None:
        self.update(log=logged(line))

    @contextmanager
    def committing(self) -> Iterator[None]:
        """A transaction that commits only while this claim stands."""
        with transaction.atomic():
            self.update()
            yield

    def finish(self, result: Any = None) -> None:
        """End the job. Inside `committing`, its effects and its end are one commit."""
        self.update(state=JobState.DONE, result=result, error="", finished=timezone.now())

    def others_waiting(self) -> bool:
        return Job.objects.due(self.job.queue).exists()


def work(queue: str) -> None:
    """Run the jobs of `queue` until none is due."""
    while job := Job.objects.due(queue).order_by("-urgency", "not_before").first():
        run_now(job)


def run_now(job: Job) -> None:
    """Run a queued job in this process, unless another worker claims it first."""
    unclaimed = Job.objects.filter(pk=job.pk, claim=job.claim, state=JobState.QUEUED)
    if not unclaimed.update(state=JobState.RUNNING, claim=F("claim") + 1, heartbeat=timezone.now()):
        return
    job.claim += 1
    run = Run(job)
    active.add(run)
    try:
        with suppress(Stopped):
            _attempt(run)
    finally:
        active.discard(run)


def _attempt(run: Run) -> None:
    try:
        run.finish(import_string(run.job.handler)(run))
    except Stopped:
        raise
    except GiveWay:
        run.update(state=JobState.QUEUED, not_before=timezone.now(), urgency=Urgency.ORDINARY)
    except StoreUnavailable as error:
        _retry_later(run, f"Waiting for the knowledge graph. {error}")
    except (OperationalError, InterfaceError) as error:
        close_old_connections()
        _retry_later(run, f"Waiting for the database: {error}")
    except (Refused, InputError, ModelError) as error:
        run.claimed.fail(str(error))
    except Exception as error:
        logger.exception("Job %s failed", run.job.pk)
        run.claimed.fail(f"{type(error).__name__}: {error}")


def _retry_later(run: Run, cause: str) -> None:
    later = timezone.now() + RETRY_AFTER
    if cause == run.job.error:  # A long wait is one line of the log.
        run.update(state=JobState.QUEUED, error=cause, not_before=later)
    else:
        run.claimed.queue_again(cause, not_before=later)
