"""Every project shares the store, so only administrators import into it."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotate.graph.models import ProjectEdge
from annotate.projects.access import project_for
from annotate.projects.models import Role


def edge_for(request: HttpRequest, project_id: int, edge_id: int) -> ProjectEdge:
    """An own edge or mute of a project that the request's user manages."""
    return get_object_or_404(project_for(request, project_id, Role.MANAGER).edges, pk=edge_id)
