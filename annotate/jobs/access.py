"""Who may see a job."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotate.accounts.access import signed_in
from annotate.jobs.models import Job
from annotate.projects.access import project_for
from annotate.projects.models import Role


def job_for(request: HttpRequest, job_id: int) -> Job:
    """An interactive job is its asker's alone; a project's jobs are its managers', and the rest administrators'."""
    job = get_object_or_404(Job, pk=job_id)
    user = signed_in(request)
    if job.project_id is None:
        allowed = user.is_superuser
    else:
        project_for(request, job.project_id, Role.ANNOTATOR if job.interactive else Role.MANAGER)
        allowed = not job.interactive or job.user_id == user.pk
    if not allowed:
        raise Http404("No such job.")
    return job
