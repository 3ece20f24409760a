"""The list of projects, a project's own page, and its settings."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.jobs.models import Queue
from annotate.projects import services
from annotate.projects.access import may_create_projects, project_for, projects_of, signed_in
from annotate.projects.forms import NewProjectForm, SettingsForm
from annotate.projects.models import Pair, Project, Role, State
from annotate.suggestions.services import latest_suggestion_job


def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    mine = list(projects_of(user))
    settled = Pair.objects.published().filter(project__in=mine, state=State.GOLD)
    gold = dict(settled.values_list("project").annotate(Count("project")))
    rows = [(project, gold.get(project.pk, 0)) for project in mine]
    return render(request, "projects/list.html", {"rows": rows, "may_create": may_create_projects(user)})


def new_project(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not may_create_projects(user):
        raise PermissionDenied("Ask an administrator for the permission to add projects.")
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(services.create_project(manager=user, **form.cleaned_data))
    return render(request, "projects/new.html", {"form": form})


def overview(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    jobs = list(project.jobs.filter(interactive=False)[:4]) if project.viewer_manages else []
    if (suggesting := latest_suggestion_job(project)) and suggesting not in jobs:
        jobs.append(suggesting)
    context = {
        "project": project,
        "states": services.count_states(project),
        "submitted": project.annotations.filter(user=signed_in(request), status="submitted").count(),
        "jobs": jobs,
        "busy": any(job.unfinished for job in jobs),
        "importing": any(job.unfinished and job.queue == Queue.IMPORTS for job in jobs),
    }
    return render(request, "projects/overview.html", context)


def settings(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    form = SettingsForm(request.POST or None, instance=Project.objects.get(pk=project.pk))
    if form.is_valid():
        services.change_project(project=project, **{name: form.cleaned_data[name] for name in form.changed_data})
        messages.success(request, "The settings have been saved.")
        return redirect(project)
    return render(request, "projects/settings.html", {"project": project, "form": form})
