import threading
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.management import CommandError
from django.db import connection
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from annotate.commands import LigatureCommand
from annotate.errors import Conflict
from annotate.jobs.jobs import cancel
from annotate.jobs.models import Job, JobState, Worker
from annotate.jobs.pulse import pulsing, recover
from annotate.jobs.runs import run_now
from annotate.learning.runs import request_retraining, run_under_way
from annotate.projects.projects import project_named

POLL_SECONDS = 0.3


class Command(LigatureCommand):
    help = (
        "Retrain a project's model on its gold, and put the new version live if it passes the gate. "
        "A training worker does it if one is running, and this command otherwise."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        if earlier := run_under_way(project):
            self.stdout.write(f"{project} already has a run under way, so this command follows that one.")
        job = (earlier or request_retraining(project=project)).job
        try:
            with self.showing(job.pk):
                see_through(job)
        except KeyboardInterrupt:
            if earlier:
                raise CommandError("Interrupted. The run goes on wherever a training worker runs.") from None
            with suppress(Conflict):
                cancel(job=job)
            job.refresh_from_db()
        if job.state != JobState.DONE:
            raise CommandError("The run was cancelled." if job.state == JobState.CANCELLED else job.error)

    @contextmanager
    def showing(self, job_id: int) -> Iterator[None]:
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
                self.stdout.write(text, ending="")
                self.stdout.flush()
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


def see_through(job: Job) -> None:
    """Wait for the job to end, and stand in for its worker whenever there is none."""
    while job.unfinished:
        if not Worker.alive(job.queue):
            recover(job.queue)
            if due := Job.objects.due(job.queue).filter(pk=job.pk).first():
                with pulsing():
                    run_now(due)
        time.sleep(POLL_SECONDS)
        job.refresh_from_db()
