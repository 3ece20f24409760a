"""Deleting a project with all of its work. Only a command does this, so that no slip in a browser can."""

from django.core.files.storage import default_storage

from annotate.errors import Refused
from annotate.projects.models import Pair, Project

#: Pairs deleted in one transaction, during which other projects' saves wait on SQLite.
BATCH = 200


def delete_project(*, project: Project) -> None:
    """If it is interrupted, calling it again finishes the job."""
    if job := project.jobs.unfinished().filter(interactive=False, state="running").first():
        raise Refused(f"“{job}” is running in {project}. Wait for it, or cancel it on the project's page.")
    Project.objects.filter(pk=project.pk).update(size=0)
    while batch := list(Pair.objects.filter(project=project).values_list("pk", flat=True)[:BATCH]):
        Pair.objects.filter(pk__in=batch).delete()
    archives = list(project.versions.values_list("archive", flat=True))
    project.delete()
    for archive in archives:
        default_storage.delete(archive)
