"""Following a job from a command: its log and progress are shown, and it is run here if no worker is alive."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.management.base import OutputWrapper
from django.db import connection
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from annotate.errors import Conflict, Refused
from annotate.jobs.jobs import cancel
from annotate.jobs.models import Job, JobState, Worker
from annotate.jobs.pulse import pulsing, recover
from annotate.jobs.runs import run_now

POLL_SECONDS = 0.3


def follow(job: Job, output: OutputWrapper, *, own: bool = True) -> None:
    """Raises Refused unless the job ends well. Ctrl+C cancels a job that is the command's `own`."""
    try:
        with _showing(job.pk, output):
            _see_through(job)
    except KeyboardInterrupt:
        if not own:
            raise Refused(f"Interrupted. The run goes on wherever a {job.queue} worker runs.") from None
        with suppress(Conflict):
            cancel(job=job)
        job.refresh_from_db()
    if job.state != JobState.DONE:
        raise Refused("The run was cancelled." if job.state == JobState.CANCELLED else job.error)


@contextmanager
def _showing(job_id: int, output: OutputWrapper) -> Iterator[None]:
    """Print the job's log as it grows and, on a terminal, a progress bar."""
    stop, console = threading.Event(), Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task, printed = bar.add_task("Waiting for a worker"), 0

    def show() -> None:
        nonlocal printed
        job = Job.objects.get(pk=job_id)
        if text := job.log[printed:]:
            bar.stop()
            output.write(text, ending="")
            output.flush()
            printed = len(job.log)
        bar.update(task, description=job.problem or job.message, completed=job.done, total=job.total or None)
        bar.start()

    def keep_showing() -> None:
        while not stop.wait(POLL_SECONDS):
            show()
        connection.close()

    thread = threading.Thread(target=keep_showing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        show()
        bar.stop()


def _see_through(job: Job) -> None:
    """Wait for the job to end, and stand in for its worker whenever there is none."""
    while job.unfinished:
        if not Worker.alive(job.queue):
            recover(job.queue)
            if due := Job.objects.due(job.queue).filter(pk=job.pk).first():
                with pulsing():
                    run_now(due)
        time.sleep(POLL_SECONDS)
        job.refresh_from_db()
