"""Filling the store, from a command or as a job."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.contrib.auth.models import User

from annotate.errors import Refused
from annotate.glossary.edges import suggest_again
from annotate.graph.store import current_store
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, JobQuerySet, Queue
from annotate.jobs.runs import Run
from annotate.projects.models import Project
from knowledge.importers.lines import BadSource
from knowledge.importing import import_source
from knowledge.sources import CONCEPTNET, SOURCES

_KEY = "import-knowledge:"


def import_knowledge(*, source: str, path: str, download: bool, progress: Callable[[str, int, int], None]) -> str:
    """Replace the store's edges from `source`, and say how many there are now."""
    _check(source, path, download)
    store = current_store()
    try:
        if download:
            from knowledge.download import download_conceptnet  # pooch is slow to import.

            store.counts()  # Find out before the download if the store is down.
            path = str(download_conceptnet(partial(progress, "Downloading")))
        counts = import_source(store, Path(path), source=source, progress=progress)
    except BadSource as error:
        raise Refused(f"{error} The graph is unchanged.") from error
    for project in Project.objects.all():
        suggest_again(project=project)
    return f"Imported {sum(counts.values()):,} edges into {store.kind}. Credit: {SOURCES[source].credit}."


def request_import(*, user: User, source: str, path: str = "", download: bool = False) -> Job:
    """`path` is on the machine of the imports worker."""
    _check(source, path, download)
    if path and not Path(path).is_absolute():
        raise Refused("Give the file's full path on the server.")
    return enqueue(
        run_import,
        title=f"Import {SOURCES[source].name}",
        queue=Queue.IMPORTS,
        user=user,
        arguments={"source": source, "path": path, "download": download},
        key=_KEY + source,
    )


def import_jobs() -> JobQuerySet:
    return Job.objects.filter(key__startswith=_KEY)


def run_import(run: Run) -> None:
    def report(stage: str, done: int, total: int) -> None:
        run.progress(100 * done // max(total, 1), 100, stage)

    outcome = import_knowledge(progress=report, **run.job.arguments)
    run.update(done=0, total=0, message=outcome)


def _check(source: str, path: str, download: bool) -> None:
    if bool(path) == download:
        raise Refused("Give a file or ask for the download: one of the two.")
    if download and source != CONCEPTNET:
        raise Refused(f"Only ConceptNet can be downloaded. Give the path of your copy of {SOURCES[source].name}.")
