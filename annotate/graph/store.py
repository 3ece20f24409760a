"""The installation's knowledge store: what it holds, and the graph as a project sees it."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings
from django.db.models import Count, Max
from django.template.defaultfilters import pluralize

from annotate.graph.models import ProjectEdge
from annotate.projects.models import Project
from knowledge.edges import RELATIONS, Edge, most_telling_first, normalise
from knowledge.graph import Graph
from knowledge.sources import PROJECT, SOURCES
from knowledge.store import Store, StoreUnavailable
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


EMPTY = (
    "The knowledge graph is empty. Suggestions work without it, but cannot say that two words are related. "
    "An administrator can fill it with ConceptNet (a 500 MB download) under Admin, Knowledge imports, or with:"
)
COMMAND = "./run import_knowledge --download"
HOW_TO_FILL = f"{EMPTY} {COMMAND}"


@dataclass(frozen=True, slots=True)
class SourceCounts:
    source: str
    name: str
    credit: str
    url: str
    relations: dict[str, int]

    @property
    def edges(self) -> int:
        return sum(self.relations.values())


@dataclass(frozen=True, slots=True)
class Status:
    """`problem` says why the store cannot be reached, and `hint` how to fill an empty one."""

    store: str
    location: str
    sources: list[SourceCounts]
    problem: str = ""
    hint: str = ""

    def edges_from(self, source: str) -> int:
        return sum(each.edges for each in self.sources if each.source == source)

    @property
    def by_relation(self) -> dict[str, list[int]]:
        """Each relation's count in each of `sources`."""
        return {name: [source.relations.get(name, 0) for source in self.sources] for name in RELATIONS}


def status() -> Status:
    store = current_store()
    try:
        counts = store.counts()
    except StoreUnavailable as error:
        return Status(store.kind, store.location, [], problem=str(error))
    sources = [
        SourceCounts(key, source.name, source.credit, source.url, counts[key])
        for key, source in SOURCES.items()
        if key in counts
    ]
    return Status(store.kind, store.location, sources, hint="" if sources else HOW_TO_FILL)


def summary() -> str:
    """The state of the graph, for the start-up message. A store that is down is described, not raised."""
    state = status()
    if state.problem:
        return f"{state.problem} Annotation works; new suggestions wait until it is back."
    held = ", ".join(f"{each.edges:,} edge{pluralize(each.edges)} from {each.name}" for each in state.sources)
    return state.hint or f"The knowledge graph is in {state.store}, with {held}."
