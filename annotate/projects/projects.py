"""Creating a project, finding it, and counting its pairs."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count

from aligner.catalog import chosen_method
from aligner.errors import ModelError
from annotate.errors import Refused
from annotate.projects.models import Membership, Project, Role, State, scheme_as_text
from ists.languages import ENGLISH
from ists.scheme import Scheme, Unit
from ists.scheme_files import SEMEVAL

#: What a manager chooses, on the page and through the API.
SETTINGS = [
    "name",
    "language1",
    "language2",
    "aligner",
    "blind_percent",
    "wholly_blind",
    "overlap_percent",
    "overlap_people",
    "queue_order",
    "lease_minutes",
    "annotators_explain",
    "guidelines",
]


@transaction.atomic
def create_project(*, manager: User | None = None, scheme: Scheme = SEMEVAL, **settings: Any) -> Project:
    project = checked(Project(scheme_text=scheme_as_text(scheme), **settings))
    project.save()
    if manager:
        Membership.objects.create(project=project, user=manager, role=Role.MANAGER)
        project.role = Role.MANAGER
    return project


def project_named(name: str) -> Project:
    try:
        return Project.objects.get(name=name)
    except Project.DoesNotExist:
        known = ", ".join(Project.objects.values_list("name", flat=True)) or "none yet"
        raise Refused(f"There is no project “{name}”. Projects: {known}.") from None


def count_states(project: Project) -> dict[str, int]:
    counted = dict(project.pairs.values_list("state").annotate(Count("state")))
    return {state: counted.get(state, 0) for state in State.values if state != State.REPLACED}


def checked(project: Project) -> Project:
    """The project, with the aligner that "default" stands for under its scheme and languages."""
    if project.scheme.links == Unit.RUNS and project.language1 != project.language2:
        raise Refused(f"The scheme {project.scheme.name} marks what changed in a sentence, so it takes one language.")
    try:
        # The list of languages takes a tenth of a second to load.
        project.full_clean(exclude=["language1", "language2"] if project.languages == ENGLISH else None)
        project.aligner = chosen_method(project.aligner, project.scheme, project.languages)
    except ModelError as error:
        raise Refused(str(error)) from None
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    return project
