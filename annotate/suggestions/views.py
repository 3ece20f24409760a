"""Asking for suggestions from the project's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.suggestions.suggestions import request_suggestions


@require_POST
def suggest(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    request_suggestions(project=project, afresh=True)
    return redirect(project)
