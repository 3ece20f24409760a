"""The models page and the audit list."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.learning import access, audit, plots, versions
from annotate.learning.access import finding_for, findings_for
from annotate.learning.models import Doubt
from annotate.learning.runs import count_gold, request_retraining, runs_of
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.suggestions.live import live_model
from annotate.suggestions.models import Promotion

PER_PAGE = 25


def models(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    run = runs_of(project).first()
    promotions = Promotion.objects.filter(version__project=project).select_related("version", "user", "rolled_back_by")
    context = {
        "project": project,
        "live": live_model(project),
        "gold": count_gold(project),
        "run": run,
        "loss": run and plots.loss_plot(run, width=1000),
        "plots": plots.quality_plots(project.versions.all(), project.scheme),
        "page": Paginator(project.versions.select_related("base"), PER_PAGE).get_page(request.GET.get("page")),
        "promotions": promotions[:PER_PAGE],
    }
    return render(request, "learning/models.html", context)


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
    live = versions.roll_back(version=version, user=signed_in(request))
    messages.success(request, f"“{live.name}” is live again. Pairs that no one has opened get new suggestions.")
    return redirect("models", version.project_id)


def download(request: HttpRequest, version_id: int) -> FileResponse:
    return access.download_for(request, version_id)


def audit_list(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.ADJUDICATOR)
    findings = findings_for(request, project)
    if (kind := request.GET.get("kind")) in Doubt.values:
        findings = findings.filter(kind=kind)
    context = {
        "project": project,
        "job": audit.latest_audit(project),
        "kind": kind,
        "kinds": Doubt.choices,
        "page": Paginator(findings, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "learning/audit.html", context)


@require_POST
def start_audit(request: HttpRequest, project_id: int) -> HttpResponse:
    audit.request_audit(project=project_for(request, project_id, Role.ADJUDICATOR), user=signed_in(request))
    return redirect("audit", project_id)


@require_POST
def dismiss(request: HttpRequest, finding_id: int) -> HttpResponse:
    finding = finding_for(request, finding_id)
    audit.dismiss(finding=finding)
    return redirect(reverse("audit", args=[finding.project_id], query=request.GET))
