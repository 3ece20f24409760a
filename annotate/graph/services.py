"""The knowledge graph as a project sees it."""

import os
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings
from django.db.models import Count, Max

from annotate.graph.models import ProjectEdge
from annotate.projects.models import Project
from knowledge.edges import Edge, most_telling_first, normalise
from knowledge.graph import Graph
from knowledge.sources import PROJECT
from knowledge.store import Store
from knowledge.stores import open_store

#: The embedded store, within LIGATURE_HOME.
GRAPH_FILE = "knowledge.sqlite3"


def current_store() -> Store:
    """The installation's store. Each process has its own connections to it, and keeps them."""
    path = settings.LIGATURE_HOME / GRAPH_FILE
    return _store(os.getpid(), path, settings.NEO4J_URI, settings.NEO4J_USER, settings.NEO4J_PASSWORD)


def graph_for(project: Project | None) -> Graph:
    """Workers call this for every batch, and so see changes. Without a project it needs no database."""
    if project is None:
        return Graph(current_store())
    state = project.edges.aggregate(Count("pk"), Max("created"), Max("pk"))
    return _project_graph(current_store(), project.pk, tuple(state.values()))


def look_up(*, project: Project, term: str, other: str = "") -> list[Edge]:
    """The project's edges at `term`, or only those to `other`; the most telling first."""
    graph = graph_for(project)
    edges = graph.related(term, other) if other else graph.neighbours([normalise(term)])
    return sorted(edges, key=most_telling_first)


@cache
def _store(process: int, path: Path, uri: str, user: str, password: str) -> Store:
    return open_store(path, neo4j_uri=uri, neo4j_user=user, neo4j_password=password)


@lru_cache(maxsize=4)
def _project_graph(store: Store, project_id: int, state: object) -> Graph:
    added: list[Edge] = []
    muted: list[Edge] = []
    rows = ProjectEdge.objects.filter(project=project_id).values_list("start", "relation", "end", "muted")
    for start, relation, end, is_muted in rows:
        (muted if is_muted else added).append(Edge(start, relation, end, PROJECT))
    return Graph(store, added, muted)
