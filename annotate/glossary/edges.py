"""Adding a project's own edges, and muting imported ones."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from annotate.errors import Refused
from annotate.graph.models import ProjectEdge
from annotate.projects.models import Project
from annotate.suggestions.suggestions import request_suggestions
from knowledge.edges import Edge
from knowledge.tables import MAX_EDGES, own_edge


def checked_edge(start: str, relation: str, end: str) -> Edge:
    try:
        return own_edge(start, relation, end)
    except ValueError as error:
        raise Refused(error) from None


def set_edge(*, project: Project, user: User, start: str, relation: str, end: str, muted: bool = False) -> ProjectEdge:
    """Add an edge or, if `muted`, silence it in the imported sources. Neither undoes the other."""
    edge = checked_edge(start, relation, end)
    with transaction.atomic():
        set_edges(project=project, user=user, edges=[edge], muted=muted)
        return project.edges.get(start=edge.start, relation=edge.relation, end=edge.end, muted=muted)


@transaction.atomic
def set_edges(*, project: Project, user: User, edges: Collection[Edge], muted: bool = False) -> int:
    """All of them or none. Returns how many were not so already."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    present = set(project.edges.values_list("start", "relation", "end", "muted"))
    changed = [claim for claim in dict.fromkeys(edge.claim for edge in edges) if (*claim, muted) not in present]
    if len(present) + len(changed) > MAX_EDGES:
        raise Refused(
            f"A project can have {MAX_EDGES:,} edges and mutes of its own, and this one has {len(present):,}."
        )
    ProjectEdge.objects.bulk_create(
        ProjectEdge(project=project, user=user, start=start, relation=relation, end=end, muted=muted)
        for start, relation, end in changed
    )
    if changed:
        suggest_again(project=project)
    return len(changed)


@transaction.atomic
def remove_edge(*, edge: ProjectEdge) -> None:
    """Take back an own edge, or a mute."""
    edge.delete()
    suggest_again(project=edge.project)


@transaction.atomic
def remove_own_edges(*, project: Project) -> int:
    """Take back every own edge, as after a wrong table. Mutes stay."""
    removed, _ = project.edges.filter(muted=False).delete()
    if removed:
        suggest_again(project=project)
    return removed


def suggest_again(*, project: Project) -> None:
    """The project's graph has changed, so the suggestions that no one has seen are out of date."""
    if project.pairs.filter(Q(vacant=True) | Q(ahead=True)).exists():
        request_suggestions(project=project, afresh=True)
