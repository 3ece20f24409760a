"""A worker's pulse: it shows that the worker lives, and picks up what dead workers and lost messages left."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import F
from django.utils import timezone

from annotate.jobs import runs
from annotate.jobs.jobs import wake
from annotate.jobs.models import PULSE, SILENCE, Job, JobState, Worker

logger = logging.getLogger(__name__)

MAX_DEATHS = 3
AFTER_OUTAGE = 4 * PULSE
#: Answers to on-demand requests are fetched within seconds, and hold users' sentences.
KEEP_INTERACTIVE_JOBS = timedelta(days=1)


@contextmanager
def pulsing(name: str = "", queues: Sequence[str] = ()) -> Iterator[None]:
    """Keep this process's runs alive, and tend `queues`, from a thread that a long job cannot hold up."""
    stop = threading.Event()

    def keep_beating() -> None:
        last_outage = float("-inf")
        while True:
            try:
                # While the database is down no one's heartbeat is written, so living workers get time to show it.
                beat(name, queues, recovering=time.monotonic() - last_outage > AFTER_OUTAGE.total_seconds())
            except (DatabaseError, InterfaceError) as error:
                logger.warning("The database cannot be reached: %s", error)
                connection.close()
                last_outage = time.monotonic()
            if stop.wait(PULSE.total_seconds()):
                connection.close()
                return

    thread = threading.Thread(target=keep_beating, name="pulse", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        Worker.objects.filter(name=name).delete()


def beat(name: str, queues: Sequence[str], *, recovering: bool = True) -> None:
    now = timezone.now()
    active = list(runs.active)
    for run in active:
        run.claimed.update(heartbeat=now)
    for queue in queues:
        Worker.objects.update_or_create(name=name, queue=queue, defaults={"seen": now})
        if recovering:
            recover(queue)
        if not active and Job.objects.due(queue).exists():
            wake(queue)


def recover(queue: str) -> None:
    """Queue again the jobs whose worker fell silent. One that keeps killing its worker fails."""
    now = timezone.now()
    orphans = Job.objects.filter(queue=queue, state=JobState.RUNNING, heartbeat__lt=now - SILENCE)
    for job in orphans.defer("log"):
        # Another worker may have recovered it since, or its own may have come back.
        orphan, death = orphans.filter(pk=job.pk, claim=job.claim), _death(job)
        if job.deaths + 1 >= MAX_DEATHS:
            orphan.fail(f"{death} It has stopped {MAX_DEATHS} times, so the job ends. It may have run out of memory.")
        else:
            attempt = f"attempt {job.deaths + 2} of {MAX_DEATHS}"
            orphan.queue_again(f"{death} Starting again, {attempt}.", deaths=F("deaths") + 1)
    ended = Job.objects.filter(queue=queue, state__in=(JobState.DONE, JobState.FAILED, JobState.CANCELLED))
    stale = ended.filter(interactive=True, finished__lt=now - KEEP_INTERACTIVE_JOBS)
    if stale.exists():
        stale.delete()


def _death(job: Job) -> str:
    stage = f", during “{job.message}”" if job.message else ""
    steps = f", at {job.done:,} of {job.total:,}" if job.total else ""
    return f"Its worker stopped without warning at about {job.heartbeat:%H:%M:%S} UTC{stage}{steps}."
