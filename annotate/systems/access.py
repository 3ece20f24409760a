"""Comparisons are for a project's managers, and leave out the pairs that the manager is still annotating."""

from django.http import HttpRequest, HttpResponse

from annotate.api import parameters
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.review.access import unfinished_work
from annotate.systems.comparison import Choice, Comparison
from annotate.systems.confusions import Cell
from annotate.systems.serializers import CellQuerySerializer, ChoiceSerializer, TableQuerySerializer
from annotate.systems.tables import table_download


def comparison_for(request: HttpRequest, project_id: int) -> Comparison:
    project = project_for(request, project_id, Role.MANAGER)
    choice = Choice(**parameters(ChoiceSerializer, request.GET))
    return Comparison(project, choice, hidden=unfinished_work(request, project).values("pair"))


def cell_for(request: HttpRequest, project_id: int) -> tuple[Comparison, Cell]:
    comparison = comparison_for(request, project_id)
    return comparison, Cell(comparison, **parameters(CellQuerySerializer, request.GET))


def table_for(request: HttpRequest, project_id: int) -> HttpResponse:
    return table_download(comparison_for(request, project_id), **parameters(TableQuerySerializer, request.GET))
