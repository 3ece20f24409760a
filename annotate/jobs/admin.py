"""Jobs in the admin: read-only, and cancellable. Staff see those of the projects that they manage."""

from contextlib import suppress

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from annotate.accounts.access import signed_in
from annotate.errors import Conflict
from annotate.jobs.jobs import cancel as cancel_job
from annotate.jobs.models import Job
from annotate.projects.admin import ManagersAdmin


@admin.register(Job)
class JobAdmin(ManagersAdmin[Job]):
    list_display = ["title", "project", "state", "done", "total", "problem", "created"]
    list_filter = ["state", "queue"]
    list_select_related = ["project"]
    fields = ["title", "project", "user", "state", "done", "total", "message", "problem", "log", "created", "finished"]
    actions = ["cancel"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        """As in `access.job_for`, jobs outside any project are administrators' alone."""
        visible = Job.objects.all() if signed_in(request).is_superuser else super().get_queryset(request)
        return visible.filter(interactive=False)

    @admin.action(description="Cancel the selected jobs")
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs:
            with suppress(Conflict):
                cancel_job(job=job, user=signed_in(request))
