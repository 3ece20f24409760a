"""Handlers for the job tests. Jobs name theirs by dotted path, so they live in a module of their own."""

from annotate.errors import Refused
from annotate.jobs.jobs import cancel
from annotate.jobs.models import Job
from annotate.projects.projects import create_project
from knowledge.store import StoreUnavailable


def count(run):
    run.progress(3, 3, "Counted")
    return {"counted": 3, "claim": run.job.claim}


def refuse(run):
    raise Refused("There is nothing to count.")


def crash(run):
    raise ZeroDivisionError("by zero")


def need_the_graph(run):
    raise StoreUnavailable("Neo4j does not answer.")


def write_after_being_cancelled(run):
    cancel(job=Job.objects.get(pk=run.job.pk))
    with run.committing():
        create_project(name="Written too late")
