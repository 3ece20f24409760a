"""Jobs in the admin: read-only, and cancellable."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from annotate.jobs.jobs import cancel as cancel_job
from annotate.jobs.models import Job


@admin.register(Job)
class JobAdmin(admin.ModelAdmin[Job]):
    list_display = ["title", "project", "state", "done", "total", "problem", "created"]
    list_filter = ["state", "queue"]
    list_select_related = ["project"]
    fields = ["title", "project", "user", "state", "done", "total", "message", "problem", "log", "created", "finished"]
    actions = ["cancel"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.filter(interactive=False)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    @admin.action(description="Cancel the selected jobs", permissions=["delete"])
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs:
            if job.unfinished:
                cancel_job(job=job)
