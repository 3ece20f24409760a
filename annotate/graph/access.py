"""Every project shares the store, so only administrators import into it."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotate.graph.models import ProjectEdge
from annotate.projects.access import project_for, signed_in
from annotate.projects.models import Role


def administrator(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.is_superuser:
        raise PermissionDenied("Only an administrator can import into the knowledge graph.")
    return user


def edge_for(request: HttpRequest, project_id: int, edge_id: int) -> ProjectEdge:
    """An own edge or mute of a project that the request's user manages."""
    return get_object_or_404(project_for(request, project_id, Role.MANAGER).edges, pk=edge_id)
