"""A project's knowledge page, and the administrators' import page."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.accounts.access import administrator, signed_in
from annotate.api import parameters
from annotate.errors import Refused
from annotate.glossary import edges as own_edges
from annotate.glossary import imports, proposals, serializers, tables
from annotate.glossary.access import edge_for, own_proposal
from annotate.glossary.neighbours import draw
from annotate.glossary.reach import reach
from annotate.graph import store
from annotate.graph.models import RELATION_CHOICES
from annotate.graph.store import COMMAND, EMPTY, status
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role
from knowledge.edges import normalise
from knowledge.importing import READERS
from knowledge.sources import CONCEPTNET, SOURCES
from knowledge.store import StoreUnavailable

PER_PAGE = 25


def knowledge(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    context: dict[str, Any] = {"project": project, "status": status(), "relations": RELATION_CHOICES}
    context |= {"empty": EMPTY, "command": COMMAND}
    context["lacks_conceptnet"] = not context["status"].problem and not context["status"].edges_from(CONCEPTNET)
    if request.GET.get("term", "").strip() and not context["status"].problem:
        context |= _found(request, project)
    else:
        context |= _own(request, project)
    return render(request, "glossary/knowledge.html", context)


def _own(request: HttpRequest, project: Project) -> dict[str, Any]:
    page, touched = Paginator(project.edges.all(), PER_PAGE).get_page(request.GET.get("page")), reach(project)
    proposed = proposals.proposed_edges(project) if project.viewer_manages else []
    return {
        "page": page,
        "own": [(edge, (touched or {}).get(edge.pk, 0)) for edge in page],
        "counting": touched is None,
        "proposed": [each for each in proposed if not each.dismissed],
        "dismissed": [each for each in proposed if each.dismissed],
        "mine": [] if project.viewer_manages else proposals.proposals_by(project=project, user=signed_in(request)),
    }


def _found(request: HttpRequest, project: Project) -> dict[str, Any]:
    query = parameters(serializers.LookUpSerializer, request.GET)
    term = normalise(query["term"])
    try:
        edges = store.look_up(project=project, **query)
    except StoreUnavailable as error:
        raise Refused(error) from error
    page = Paginator(edges, PER_PAGE).get_page(request.GET.get("page"))
    at_term = list(project.edges.filter(Q(start=term) | Q(end=term)))
    own = {row.edge: row.pk for row in at_term if not row.muted}
    return {
        "term": term,
        "page": page,
        "rows": [(edge, SOURCES[edge.source].name, own.get(edge)) for edge in page],
        "mutes": [(row, 0) for row in at_term if row.muted],
        "drawing": draw(term, edges),
        "credits": [SOURCES[source] for source in sorted({edge.source for edge in edges}) if SOURCES[source].credit],
    }


@require_POST
def set_edge(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    body = parameters(serializers.ProjectEdgeSerializer, request.POST)
    edge = own_edges.set_edge(project=project, user=signed_in(request), **body)
    return _back(request, project_id, f"{'Muted in' if edge.muted else 'Added to'} this project: {edge}.")


@require_POST
def add_table(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    body = parameters(serializers.EdgeTableSerializer, request.FILES)
    added = tables.add_table(project=project, user=signed_in(request), **body)
    return _back(request, project_id, f"New edges: {added:,}.")


@require_POST
def remove_edge(request: HttpRequest, project_id: int, edge_id: int) -> HttpResponse:
    edge = edge_for(request, project_id, edge_id)
    own_edges.remove_edge(edge=edge)
    return _back(request, project_id, f"{'No longer muted' if edge.muted else 'Removed'}: {edge}.")


@require_POST
def remove_own_edges(request: HttpRequest, project_id: int) -> HttpResponse:
    removed = own_edges.remove_own_edges(project=project_for(request, project_id, Role.MANAGER))
    return _back(request, project_id, f"Edges removed: {removed:,}.")


@require_POST
def dismiss(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    body = parameters(serializers.DismissalSerializer, request.POST)
    proposals.set_dismissed(project=project, **body)
    return _back(request, project_id, "The edge is dismissed." if body["dismissed"] else "The edge is proposed again.")


@require_POST
def withdraw(request: HttpRequest, project_id: int, proposal_id: int) -> HttpResponse:
    proposal = own_proposal(request, project_id, proposal_id)
    proposal.delete()
    return _back(request, project_id, f"Withdrawn: {proposal}.")


def import_page(request: HttpRequest) -> HttpResponse:
    user = administrator(request)
    if request.method == "POST":
        asked = parameters(serializers.KnowledgeImportSerializer, request.POST)
        state = status()
        present = state.edges_from(asked["source"])
        if (present or state.problem) and "replace" not in request.POST:
            question = {"asked": asked, "name": SOURCES[asked["source"]].name, "present": present}
            return render(request, "glossary/replace.html", question)
        imports.request_import(user=user, **asked)
        return redirect("knowledge-imports")
    jobs = list(imports.import_jobs()[:5])
    context = {
        "status": status(),
        "sources": {source: SOURCES[source].name for source in READERS},
        "jobs": jobs,
        "live": any(job.unfinished for job in jobs),
    }
    return render(request, "glossary/imports.html", context)


def _back(request: HttpRequest, project_id: int, message: str) -> HttpResponse:
    """To the knowledge page, with the look-up that the form's address carries."""
    messages.success(request, message)
    return redirect(reverse("knowledge", args=[project_id], query=request.GET))
