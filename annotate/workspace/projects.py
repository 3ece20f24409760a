"""Changes to a project that reach into several apps: its settings, a member's leaving, and its deletion."""

from typing import Any

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.template.defaultfilters import pluralize

from annotate.bulk import Turns
from annotate.errors import Refused
from annotate.guidelines.editions import publish
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import JobState, Queue
from annotate.jobs.runs import Run
from annotate.learning.versions import choosing_aligner
from annotate.projects.columns import checked_columns, columns_of
from annotate.projects.models import Membership, Pair, Project
from annotate.projects.people import step_down
from annotate.projects.projects import checked
from annotate.publishing.archives import discard_strays
from annotate.review.queue import release
from annotate.suggestions import systems
from annotate.suggestions.suggestions import request_suggestions


def change_project(
    *, project: Project, user: User | None = None, shown_system: str | None = None, **settings: Any
) -> None:
    """Blind and overlap shares, and the system that is shown, apply to the pairs that no one has opened yet."""
    if "shown_columns" in settings:
        settings["shown_columns"] = checked_columns(settings["shown_columns"], columns_of(project))
    changes_system = shown_system not in (None, systems.shown_system(project))
    with transaction.atomic():
        _save(project, user, settings)
        if changes_system:
            systems.choose_system(project=project, name=shown_system or "")
    if changes_system:
        systems.restamp_all(project)


def _save(project: Project, user: User | None, settings: dict[str, Any]) -> None:
    if (text := settings.pop("guidelines", project.guidelines)) != project.guidelines:
        publish(project=project, user=user, text=text)
    for name, value in settings.items():
        setattr(project, name, value)
    wanted = project.aligner
    if checked(project).aligner != wanted:
        settings["aligner"] = project.aligner
    with choosing_aligner(project, user):
        project.save(update_fields=list(settings))
    stored = Project.objects.get(pk=project.pk)
    if settings.get("archived"):
        cause = f"Cancelled, since {user or 'a command'} archived the project."
        stored.jobs.filter(queue=Queue.SUGGESTIONS).cancel(cause)
    elif stored.size and {"aligner", "archived"} & settings.keys():
        request_suggestions(project=stored)


def remove_member(*, membership: Membership) -> None:
    """Their annotations stay, and the pairs that they had not finished go back to the queue."""
    with transaction.atomic():
        step_down(membership)
        membership.delete()
    release(project=membership.project, user=membership.user)


#: Pairs deleted in one transaction, and how many a request deletes without a worker.
_AT_ONCE = 200
_QUICK_PAIRS = 2000


def contents_of(project: Project) -> str:
    pairs, work = project.size, project.annotations.filter(latest__isnull=False).count()
    return f"{project}, with {pairs:,} pair{pluralize(pairs)} and {work:,} annotation{pluralize(work)}"


def request_deletion(*, project: Project, name: str) -> None:
    """`name` is the project's, typed as a confirmation. A large project is closed at once, and a worker deletes it."""
    if name.strip() != project.name:
        raise Refused(f"To delete {project}, give its name exactly. Nothing has been deleted.")
    if project.size <= _QUICK_PAIRS:
        delete_project(project=project)
        return
    with transaction.atomic():
        _close(project)
        about: dict[str, Any] = {"title": f"Delete {project}", "arguments": {"project": project.pk}}
        enqueue(run_deletion, queue=Queue.IMPORTS, key=f"delete:{project.pk}", **about)


def run_deletion(run: Run) -> None:
    if project := Project.objects.filter(pk=run.job.arguments["project"]).first():
        delete_project(project=project)


def _close(project: Project) -> None:
    unfinished = project.jobs.unfinished()
    if job := unfinished.filter(interactive=False, state=JobState.RUNNING).exclude(queue=Queue.SUGGESTIONS).first():
        raise Refused(f"“{job}” is running in {project}. Wait for it, or cancel it on the project's page.")
    unfinished.cancel("Cancelled, since the project is being deleted.")
    Project.objects.filter(pk=project.pk).update(size=0, last_position=0, archived=True)
    project.memberships.all().delete()


def delete_project(*, project: Project) -> None:
    """If it is interrupted, calling it again finishes the job."""
    _close(project)
    turns = Turns()
    while some := list(project.all_pairs.values_list("pk", flat=True)[:_AT_ONCE]):
        with turns.take():
            Pair.objects.filter(pk__in=some).only("pk").delete()
    archives = list(project.versions.values_list("archive", flat=True))
    project_id = project.pk
    project.delete()
    discard_strays(project_id)
    for archive in archives:
        default_storage.delete(archive)
