"""Edges are their project's managers', and a proposal is its maker's."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotate.accounts.access import signed_in
from annotate.glossary.models import Proposal
from annotate.graph.models import ProjectEdge
from annotate.projects.access import project_for
from annotate.projects.models import Role


def edge_for(request: HttpRequest, project_id: int, edge_id: int) -> ProjectEdge:
    """An own edge or mute of a project that the request's user manages."""
    return get_object_or_404(project_for(request, project_id, Role.MANAGER).edges, pk=edge_id)


def own_proposal(request: HttpRequest, project_id: int, proposal_id: int) -> Proposal:
    return get_object_or_404(project_for(request, project_id).proposals, user=signed_in(request), pk=proposal_id)
