"""A project's knowledge page, and the administrators' import page."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer

from annotate.errors import Refused
from annotate.graph import editing, glossary, importing, serializers, services
from annotate.graph.access import administrator, edge_for
from annotate.graph.drawing import draw
from annotate.graph.models import RELATION_CHOICES
from annotate.graph.status import COMMAND, EMPTY, status
from annotate.projects.access import project_for, signed_in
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
    return render(request, "graph/knowledge.html", context)


def _found(request: HttpRequest, project: Project) -> dict[str, Any]:
    query = _valid(serializers.LookUpSerializer, request.GET)
    term = normalise(query["term"])
    try:
        edges = services.look_up(project=project, **query)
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
    body = _valid(serializers.ProjectEdgeSerializer, request.POST)
    edge = editing.set_edge(project=project, user=signed_in(request), **body)
    return _back(request, project_id, f"{'Muted in' if edge.muted else 'Added to'} this project: {edge}.")


@require_POST
def add_table(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    body = _valid(serializers.EdgeTableSerializer, request.FILES)
    added = glossary.add_table(project=project, user=signed_in(request), **body)
    return _back(request, project_id, f"New edges: {added:,}.")


@require_POST
def remove_edge(request: HttpRequest, project_id: int, edge_id: int) -> HttpResponse:
    edge = edge_for(request, project_id, edge_id)
    editing.remove_edge(edge=edge)
    return _back(request, project_id, f"{'No longer muted' if edge.muted else 'Removed'}: {edge}.")


@require_POST
def remove_own_edges(request: HttpRequest, project_id: int) -> HttpResponse:
    removed = editing.remove_own_edges(project=project_for(request, project_id, Role.MANAGER))
    return _back(request, project_id, f"Edges removed: {removed:,}.")


def imports(request: HttpRequest) -> HttpResponse:
    user = administrator(request)
    if request.method == "POST":
        importing.request_import(user=user, **_valid(serializers.KnowledgeImportSerializer, request.POST))
        return redirect("knowledge-imports")
    jobs = list(importing.import_jobs()[:5])
    context = {
        "status": status(),
        "sources": {source: SOURCES[source].name for source in READERS},
        "jobs": jobs,
        "live": any(job.unfinished for job in jobs),
    }
    return render(request, "graph/imports.html", context)


def _valid(serializer_class: type[Serializer[Any]], data: Mapping[str, Any]) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    if not serializer.is_valid():
        raise Refused("\n".join(f"{field.capitalize()}: {faults[0]}" for field, faults in serializer.errors.items()))
    return dict(serializer.validated_data)


def _back(request: HttpRequest, project_id: int, message: str) -> HttpResponse:
    """To the knowledge page, with the look-up that the form's address carries."""
    messages.success(request, message)
    return redirect(reverse("knowledge", args=[project_id], query=request.GET))
