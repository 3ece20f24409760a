"""A project's Overview, Settings and Scheme pages."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from annotate.accounts.access import signed_in
from annotate.errors import Refused
from annotate.jobs.models import Queue
from annotate.projects import people
from annotate.projects.access import membership_for, project_for
from annotate.projects.columns import columns_of
from annotate.projects.forms import MemberForm, SettingsForm
from annotate.projects.models import Project, Role
from annotate.projects.projects import count_states
from annotate.review.annotations import submitted_work
from annotate.review.stuck import stuck_pairs
from annotate.suggestions.suggestions import latest_suggestion_job
from annotate.workspace import projects, schemes
from ists.scheme import SEMEVAL_TYPES
from ists.scheme_files import PRESETS, format_scheme, preset
from ists.scheme_rules import COLOURS, MAX_LABELS


def overview(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    jobs = list(project.jobs.filter(interactive=False)[:4]) if project.viewer_manages else []
    if (suggesting := latest_suggestion_job(project)) and suggesting not in jobs:
        jobs.append(suggesting)
    context = {
        "project": project,
        "states": count_states(project),
        "submitted": submitted_work().filter(project=project, user=signed_in(request)).count(),
        "revised": project.viewer_adjudicates and project.pairs.filter(revised=True).count(),
        "stuck": project.viewer_manages and stuck_pairs(project).count(),
        "jobs": jobs,
        "busy": any(job.unfinished for job in jobs),
        "importing": any(job.unfinished and job.queue == Queue.IMPORTS for job in jobs),
    }
    return render(request, "workspace/overview.html", context)


def settings(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    form = SettingsForm(None, project)
    if request.method == "POST":
        with transaction.atomic():
            stored = Project.objects.select_for_update(no_key=True).get(pk=project.pk)
            form = SettingsForm(request.POST, stored)
            if form.is_valid():
                try:
                    projects.change_project(project=stored, user=signed_in(request), **form.changes)
                except Refused as error:
                    form.add_error(None, str(error))
                else:
                    messages.success(request, "The settings have been saved.")
                    return redirect(project)
    context = {
        "project": project,
        "form": form,
        "systems": project.systems.all(),
        "columns": columns_of(project),
        "contents": projects.contents_of(project),
    }
    return render(request, "workspace/settings.html", context)


@require_POST
def change_shown(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    system, columns = request.POST.get("shown_system"), request.POST.getlist("shown_columns")
    projects.change_project(project=project, shown_system=system, shown_columns=columns)
    messages.success(request, "What annotators see has been saved.")
    return redirect("settings", project_id)


@require_POST
def archive(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    projects.change_project(project=project, user=signed_in(request), archived="restore" not in request.POST)
    return redirect(project)


@require_POST
def delete(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    contents = projects.contents_of(project)
    projects.request_deletion(project=project, name=request.POST.get("name", ""))
    messages.success(request, f"Deleted {contents}.")
    return redirect("projects")


@require_safe
@never_cache
def scheme(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    presets = [preset(name) for name in PRESETS if not project.size or preset(name).links == project.scheme.links]
    config = {
        "project": project.pk,
        "user": request.user.pk,
        "csrf": get_token(request),
        "scheme": project.scheme.json,
        "version": schemes.version(project),
        "uses": schemes.uses(project),
        "begun": project.size > 0,
        "presets": [each.json for each in presets],
        "types": SEMEVAL_TYPES,
        "colours": COLOURS,
        "most": MAX_LABELS,
    }
    return render(request, "workspace/scheme.html", {"project": project, "config": config})


@require_safe
def download_scheme(request: HttpRequest, project_id: int) -> HttpResponse:
    text = format_scheme(project_for(request, project_id, Role.MANAGER).scheme)
    headers = {"Content-Disposition": 'attachment; filename="scheme.toml"'}
    return HttpResponse(text, content_type="application/toml; charset=utf-8", headers=headers)


@require_POST
def change_member(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    form = MemberForm(request.POST, membership)
    if not form.is_valid():
        faults = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise Refused(" ".join([f"{membership.user} was not updated.", *faults]))
    people.change_member(membership=membership, **form.changes)
    messages.success(request, f"{membership.user} has been updated.")
    return redirect(membership.project) if membership.user == request.user else redirect("people", project_id)


@require_POST
def remove_member(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    projects.remove_member(membership=membership)
    messages.success(request, f"{membership.user} has been removed. Their work is kept.")
    return redirect("projects") if membership.user == request.user else redirect("people", project_id)
