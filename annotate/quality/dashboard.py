"""All that the dashboard says of a project."""

from dataclasses import dataclass

from django.http import HttpRequest

from annotate.projects.models import Pair, Project
from annotate.quality.agreement import Agreement, agreement
from annotate.quality.people import Effort, Person, people
from annotate.quality.progress import Progress, progress
from annotate.review.access import unfinished_work


@dataclass(frozen=True)
class Dashboard:
    progress: Progress
    people: list[Person]
    team: Effort
    agreement: list[Agreement]


def dashboard(request: HttpRequest, project: Project) -> Dashboard:
    # A manager who is annotating a pair must not read the others' types for it from the confusion matrix.
    hidden = Pair.objects.filter(pk__in=unfinished_work(request, project).values("pair"))
    return Dashboard(progress(project), *people(project), agreement(project, hidden=hidden))
