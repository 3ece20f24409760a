"""Other people's systems, whose predictions a project has imported, and which of them annotators see."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from annotate.bulk import Turns
from annotate.errors import Refused
from annotate.projects.models import Pair, Project
from annotate.suggestions.models import FROM_FILE, Suggestion, System
from annotate.suggestions.suggestions import request_suggestions

_AT_ONCE = 2000


def shown_system(project: Project) -> str:
    """Its name, or "" while annotators see the project's aligner."""
    return project.systems.filter(shown=True).values_list("name", flat=True).first() or ""


def choose_system(*, project: Project, name: str) -> None:
    """Inside a transaction, and with `restamp_all` after it. With no `name`, annotators see the project's aligner."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    project.systems.update(shown=False)
    if name and not project.systems.filter(name=name).update(shown=True):
        known = ", ".join(project.systems.values_list("name", flat=True)) or "none"
        raise Refused(f"{project} has no predictions by “{name}”. Its imported systems: {known}.")


def restamp_all(project: Project) -> None:
    turns = Turns()
    for first in range(1, project.last_position + 1, _AT_ONCE):
        with turns.take(), transaction.atomic():
            restamp(project.all_pairs.filter(position__range=(first, first + _AT_ONCE - 1)))
    request_suggestions(project=project)


def restamp(pairs: QuerySet[Pair]) -> None:
    """Mark those that the shown system has predicted, and leave the others to the project's aligner."""
    predicted = Suggestion.objects.filter(pair=OuterRef("pk"), system__shown=True).order_by("-pk")
    pairs.filter(Exists(predicted)).update(
        suggested_by=FROM_FILE, confidence=Subquery(predicted.values("confidence")[:1])
    )
    pairs.filter(~Exists(predicted), suggested_by=FROM_FILE).update(suggested_by="", confidence=None)


def drop_empty_systems(project: Project) -> None:
    System.objects.filter(~Exists(Suggestion.objects.filter(system=OuterRef("pk"))), project=project).delete()
