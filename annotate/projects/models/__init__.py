"""Projects, the people in them, and their pairs."""

from annotate.projects.models.assignments import OPEN_LANE, Assignment, Share, listed, unlisted
from annotate.projects.models.pairs import (
    Alignment,
    Batch,
    Pair,
    PairQuerySet,
    Stage,
    State,
    chunks_from_json,
    draw,
    joined,
    parted,
    renamed,
)
from annotate.projects.models.people import Invitation, Membership, ResetLink
from annotate.projects.models.projects import Project, QueueOrder, QuickLearning, Role, language_choices, scheme_as_text

__all__ = [
    "OPEN_LANE",
    "Alignment",
    "Assignment",
    "Batch",
    "Invitation",
    "Membership",
    "Pair",
    "PairQuerySet",
    "Project",
    "QueueOrder",
    "QuickLearning",
    "ResetLink",
    "Role",
    "Share",
    "Stage",
    "State",
    "chunks_from_json",
    "draw",
    "joined",
    "language_choices",
    "listed",
    "parted",
    "renamed",
    "scheme_as_text",
    "unlisted",
]
