"""Edges that people or their corrections propose, until a manager adds or dismisses them."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User

from annotate.errors import Refused
from annotate.glossary.corrections import recurring_corrections
from annotate.glossary.edges import checked_edge
from annotate.glossary.models import Proposal
from annotate.projects.models import Project
from knowledge.edges import Edge

MAX_PER_PERSON = 1000
_CLAIM = ("start", "relation", "end", "muted")


@dataclass
class Proposed:
    edge: Edge
    muted: bool
    people: list[str] = field(default_factory=list)
    #: In how many gold pairs it would have spared a correction.
    corrections: int = 0
    dismissed: bool = False


def propose(*, project: Project, user: User, start: str, relation: str, end: str, muted: bool = False) -> Proposal:
    claim = _claim(start, relation, end, muted)
    if project.edges.filter(**claim).exists():
        raise Refused(f"This project has {'muted' if muted else 'added'} that edge already.")
    if project.proposals.filter(user=user).count() >= MAX_PER_PERSON:
        raise Refused(f"One person can propose {MAX_PER_PERSON:,} edges in a project.")
    return project.proposals.get_or_create(user=user, **claim)[0]


def set_dismissed(
    *, project: Project, dismissed: bool, start: str, relation: str, end: str, muted: bool = False
) -> None:
    claim = _claim(start, relation, end, muted)
    if dismissed:
        project.dismissals.get_or_create(**claim)
    else:
        project.dismissals.filter(**claim).delete()


def _claim(start: str, relation: str, end: str, muted: bool) -> dict[str, Any]:
    return dict(zip(_CLAIM, (*checked_edge(start, relation, end).claim, muted), strict=True))


def proposed_edges(project: Project) -> list[Proposed]:
    """All that the project does not have yet: the best supported first, and the dismissed ones last."""
    found = {
        (edge, False): Proposed(edge, False, corrections=count)
        for edge, count in recurring_corrections(project).items()
    }
    for proposal in project.proposals.select_related("user").order_by("pk"):
        key = proposal.edge, proposal.muted
        found.setdefault(key, Proposed(*key)).people.append(proposal.user.username)
    present, dismissed = (set(rows.values_list(*_CLAIM)) for rows in (project.edges, project.dismissals))
    waiting = [each for each in found.values() if (*each.edge.claim, each.muted) not in present]
    for each in waiting:
        each.dismissed = (*each.edge.claim, each.muted) in dismissed
    return sorted(waiting, key=lambda each: (each.dismissed, -len(each.people) - each.corrections, each.edge))


def proposals_by(*, project: Project, user: User) -> list[tuple[Proposal, str]]:
    """Each with what has become of it: waiting, accepted or dismissed."""
    own = list(project.proposals.filter(user=user))
    fates = {
        claim: fate
        for fate, rows in (("dismissed", project.dismissals), ("accepted", project.edges))
        for claim in rows.filter(start__in={each.start for each in own}).values_list(*_CLAIM)
    }
    return [(each, fates.get((*each.edge.claim, each.muted), "waiting")) for each in own]
