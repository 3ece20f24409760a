"""Cancelling a job from a page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.jobs import jobs
from annotate.jobs.access import job_for


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    job = job_for(request, job_id)
    jobs.cancel(job=job, user=signed_in(request))
    return redirect(job.project or "admin:jobs_job_changelist")
