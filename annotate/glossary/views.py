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
from annotate.glossary import imports, serializers, tables
from annotate.glossary.access import edge_for
from annotate.glossary.neighbours import draw
from annotate.graph import store
from annotate.graph.models import RELATION_CHOICES
from annotate.graph.store import COMMAND, EMPTY, status
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role
from knowledge.edges import normalise
from knowledge.importing import READERS
from knowledge.sources import SOURCES
from knowledge.store import StoreUnavailable

PER_PAGE = 25


def knowledge(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    context: dict[str, Any] = {"project": project, "status": status(), "relations": RELATION_CHOICES}
    context |= {"empty": EMPTY, "command": COMMAND}
    if request.GET.get("term", "").strip() and not context["status"].problem:
        context |= _found(request, project)
    else:
        context["page"] = Paginator(project.edges.all(), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "glossary/knowledge.html", context)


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
        "mutes": [row for row in at_term if row.muted],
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


def import_page(request: HttpRequest) -> HttpResponse:
    user = administrator(request)
    if request.method == "POST":
        imports.request_import(user=user, **parameters(serializers.KnowledgeImportSerializer, request.POST))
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
