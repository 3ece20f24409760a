"""The models page and the audit list."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.learning import access, audit, findings, history, plots, versions
from annotate.learning.access import finding_for, findings_for
from annotate.learning.corrections import corrections_of
from annotate.learning.models import Doubt
from annotate.learning.runs import count_gold, request_retraining, runs_of
from annotate.learning.serializers import StepBackSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.suggestions.live import LiveModel, live_model

PER_PAGE = 25
VERSIONS_PER_PAGE = 10


def models(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    run, live, corrections = runs_of(project).first(), live_model(project), corrections_of(project)
    listed = history.with_standing(project.versions.select_related("base"))
    page = Paginator(listed, VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "live": live,
        "live_fault": live.version and history.file_fault(live.version),
        "way_back": history.way_back(project, live),
        "gold": count_gold(project),
        "run": run,
        "loss": run and plots.loss_plot(run, width=1000),
        "corrections": corrections,
        "wide_corrections": plots.corrections_plot(corrections, width=1000),
        "narrow_corrections": plots.corrections_plot(corrections, width=340),
        "plots": plots.quality_plots(project.versions.all(), project.scheme),
        "page": page,
        "versions": [(version, history.standing(version), history.file_fault(version)) for version in page],
        "stretches": history.stretches(project, VERSIONS_PER_PAGE),
    }
    return render(request, "learning/models.html", context)


def model_history(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    page = Paginator(history.history_of(project), 2 * PER_PAGE).get_page(request.GET.get("page"))
    context = {"project": project, "page": page, "stretches": [history.Stretch(each, each) for each in page]}
    return render(request, "learning/history.html", context)


@require_POST
def retrain(request: HttpRequest, project_id: int) -> HttpResponse:
    request_retraining(project=project_for(request, project_id, Role.MANAGER), user=signed_in(request))
    return redirect("models", project_id)


@require_POST
def promote(request: HttpRequest, version_id: int) -> HttpResponse:
    version = access.version_for(request, version_id)
    versions.promote(version=version, user=signed_in(request))
    messages.success(request, f"{version} is live. Pairs that no one has opened get new suggestions.")
    return redirect("models", version.project_id)


@require_POST
def roll_back(request: HttpRequest, version_id: int) -> HttpResponse:
    version = access.version_for(request, version_id)
    live = versions.roll_back(version=version, user=signed_in(request), to=request.POST.get("to", ""))
    return _rolled_back(request, version.project_id, live)


@require_POST
def step_back(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    live = versions.step_back(project=project, user=signed_in(request), **parameters(StepBackSerializer, request.POST))
    return _rolled_back(request, project_id, live)


def _rolled_back(request: HttpRequest, project_id: int, live: LiveModel) -> HttpResponse:
    messages.success(request, f"“{live.name}” is live again. Pairs that no one has opened get new suggestions.")
    return redirect("models", project_id)


def download(request: HttpRequest, version_id: int) -> FileResponse:
    return access.download_for(request, version_id)


def audit_list(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.ADJUDICATOR)
    dismissed = request.GET.get("dismissed") == "true"
    listed = findings_for(request, project, dismissed=dismissed)
    if (kind := request.GET.get("kind")) in Doubt.values:
        listed = listed.filter(kind=kind)
    context = {
        "project": project,
        "job": audit.latest_audit(project),
        "dismissed": dismissed,
        "kind": kind,
        "kinds": Doubt.choices,
        "page": Paginator(listed, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "learning/audit.html", context)


@require_POST
def start_audit(request: HttpRequest, project_id: int) -> HttpResponse:
    audit.request_audit(project=project_for(request, project_id, Role.ADJUDICATOR), user=signed_in(request))
    return redirect("audit", project_id)


@require_POST
def dismiss(request: HttpRequest, finding_id: int) -> HttpResponse:
    finding = finding_for(request, finding_id)
    findings.dismiss(finding=finding, user=signed_in(request))
    return redirect(reverse("audit", args=[finding.project_id], query=request.GET))


@require_POST
def reopen(request: HttpRequest, finding_id: int) -> HttpResponse:
    finding = finding_for(request, finding_id)
    findings.reopen(finding=finding)
    return redirect(reverse("audit", args=[finding.project_id], query=request.GET))
