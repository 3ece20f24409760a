"""Retraining from the admin. Staff see the projects that they manage, and act with a manager's rights."""

from contextlib import suppress
from typing import Any

import django_celery_beat.admin  # noqa: F401  It registers what is unregistered below.
from django.apps import apps
from django.contrib import admin, messages
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.errors import Conflict, Refused
from annotate.jobs.jobs import cancel
from annotate.learning import history
from annotate.learning.access import retraining_for
from annotate.learning.models import Retraining, Schedule
from annotate.learning.plots import loss_plot
from annotate.learning.runs import count_gold, request_retraining, runs_of
from annotate.learning.schedule_admin import ScheduleAdmin
from annotate.projects.access import project_for
from annotate.projects.admin import ManagersAdmin
from annotate.projects.models import Project, Role
from annotate.suggestions.live import live_model
from annotate.suggestions.models import Promotion, Version


@admin.register(Project)
class ProjectAdmin(ManagersAdmin[Project]):
    project_field = "pk"
    list_display = ["name", "size", "gold", "live_model", "last_run", "button"]
    fields = readonly_fields = ("name", "size", "gold", "live_model", "last_run")
    search_fields = ["name"]
    actions = ["retrain_selected"]
    change_list_template = "admin/learning/project/change_list.html"
    change_form_template = "admin/learning/project/change_form.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.retrain_one))
        return [path("<int:project_id>/retrain/", view, name="retrain"), *super().get_urls()]

    def retrain_one(self, request: HttpRequest, project_id: int) -> HttpResponse:
        run = request_retraining(project=project_for(request, project_id, Role.MANAGER), user=signed_in(request))
        return redirect("admin:learning_retraining_change", run.pk)

    @admin.action(description="Retrain now")
    def retrain_selected(self, request: HttpRequest, projects: QuerySet[Project]) -> None:
        for project in projects:
            try:
                request_retraining(project=project, user=signed_in(request))
            except Refused as refusal:
                messages.error(request, f"{project}: {refusal}")
            else:
                messages.success(request, f"{project}: the run is queued.")

    @admin.display(description="")
    def button(self, project: Project) -> str:
        # It belongs to a form outside the list's own, so that Enter in the list starts no run.
        address = reverse("admin:retrain", args=[project.pk])
        return format_html('<button class="button" form="retrain" formaction="{}">Retrain now</button>', address)

    def gold(self, project: Project) -> str:
        return "{:,} ({:,} new)".format(*count_gold(project))

    def live_model(self, project: Project) -> str:
        return format_html('<a href="{}">{}</a>', reverse("models", args=[project.pk]), live_model(project).name)

    def last_run(self, project: Project) -> str | None:
        if (run := runs_of(project).first()) is None:
            return None
        address = reverse("admin:learning_retraining_change", args=[run.pk])
        return format_html('<a href="{}">{}, {}</a>', address, run.job.state, f"{run.job.created:%Y-%m-%d %H:%M}")


@admin.register(Retraining)
class RetrainingAdmin(ManagersAdmin[Retraining]):
    list_display = ["__str__", "job__state", "progress", "outcome", "version_now", "scheduled", "job__created"]
    list_filter = ["job__state", "scheduled"]
    list_select_related = ["project", "job"]
    fields = ["project"]
    actions = ["cancel_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Retraining]:
        versions = Prefetch("version", history.with_standing(Version.objects.all()))
        return super().get_queryset(request).defer("snapshot").prefetch_related(versions)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.cancel_one))
        return [path("<int:retraining_id>/cancel/", view, name="cancel-retraining"), *super().get_urls()]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["version_now"] = self.version_now(context["original"])
        context["loss"] = loss_plot(context["original"], width=760)
        return super().render_change_form(request, context, *args, **kwargs)

    def cancel_one(self, request: HttpRequest, retraining_id: int) -> HttpResponse:
        cancel(job=retraining_for(request, retraining_id).job, user=signed_in(request))
        return redirect("admin:learning_retraining_change", retraining_id)

    @admin.action(description="Cancel the selected runs")
    def cancel_selected(self, request: HttpRequest, runs: QuerySet[Retraining]) -> None:
        for run in runs:
            with suppress(Conflict):
                cancel(job=run.job, user=signed_in(request))

    def progress(self, run: Retraining) -> str | None:
        return f"{run.job.done:,} of {run.job.total:,}" if run.job.unfinished and run.job.total else None

    @admin.display(description="Outcome at the time")
    def outcome(self, run: Retraining) -> str:
        return run.job.problem or run.job.message

    @admin.display(description="Its version now")
    def version_now(self, run: Retraining) -> str | None:
        return f"{run.version}: {history.standing(run.version)}" if run.version else None


@admin.register(Version)
class VersionAdmin(ManagersAdmin[Version]):
    list_display = ["name", "project", "standing", "training_pairs", "the_gate", "created"]
    list_select_related = ["project"]
    fields = readonly_fields = (
        "name",
        "project",
        "standing",
        "training_pairs",
        "the_gate",
        "created",
        "retraining",
        "sha256",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Version]:
        return history.with_standing(super().get_queryset(request))

    def view_on_site(self, version: Version) -> str:
        return reverse("models", args=[version.project_id])

    def standing(self, version: Version) -> str:
        return history.standing(version)

    def the_gate(self, version: Version) -> str:
        if version.verdict is None:
            return "Not judged. It was added as a folder."
        return f"{'Passed' if version.verdict.promoted else 'Did not pass'}. {version.verdict.reason}"


@admin.register(Promotion)
class PromotionAdmin(ManagersAdmin[Promotion]):
    list_display = fields = readonly_fields = ("name", "project", "how", "created", "rolled_back")
    list_select_related = ["project", "user"]

    def view_on_site(self, promotion: Promotion) -> str:
        return reverse("model-history", args=[promotion.project_id])


admin.site.register(Schedule, ScheduleAdmin)
# A schedule's one form stands for all of these, whose free-form arguments nothing would check.
admin.site.unregister(
    [model for model in apps.get_app_config("django_celery_beat").get_models() if admin.site.is_registered(model)]
)
