"""Changes to a project that reach into several apps: its settings, a member's leaving, and its deletion."""

from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from annotate.errors import Refused
from annotate.projects.models import Membership, Pair, Project
from annotate.projects.people import step_down
from annotate.projects.projects import checked
from annotate.review.queue import release
from annotate.suggestions.suggestions import request_suggestions


@transaction.atomic
def change_project(*, project: Project, **settings: Any) -> None:
    """Blind and overlap shares apply to the pairs that no one has opened yet."""
    for name, value in settings.items():
        setattr(project, name, value)
    wanted = project.aligner
    if checked(project).aligner != wanted:
        settings["aligner"] = project.aligner
    project.save(update_fields=list(settings))
    stored = Project.objects.get(pk=project.pk)
    if stored.size and "aligner" in settings:
        request_suggestions(project=stored)


def remove_member(*, membership: Membership) -> None:
    """Their annotations stay, and the pairs that they had not finished go back to the queue."""
    with transaction.atomic():
        step_down(membership)
        membership.delete()
    release(project=membership.project, user=membership.user)


#: Pairs deleted in one transaction, during which other projects' saves wait on SQLite.
BATCH = 200


def delete_project(*, project: Project) -> None:
    """If it is interrupted, calling it again finishes the job."""
    if job := project.jobs.unfinished().filter(interactive=False, state="running").first():
        raise Refused(f"“{job}” is running in {project}. Wait for it, or cancel it on the project's page.")
    Project.objects.filter(pk=project.pk).update(size=0, last_position=0)
    while batch := list(Pair.objects.filter(project=project).values_list("pk", flat=True)[:BATCH]):
        Pair.objects.filter(pk__in=batch).delete()
    archives = list(project.versions.values_list("archive", flat=True))
    project.delete()
    for archive in archives:
        default_storage.delete(archive)
