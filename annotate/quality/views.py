"""The dashboard and the pair browser."""

from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.api import parameters
from annotate.pagination import Pagination
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.quality import browser
from annotate.quality.breakdowns import FEWEST_PAIRS, breakdowns
from annotate.quality.dashboard import charts, dashboard, hidden_pairs, matrix
from annotate.quality.progress import RECENT_DAYS
from annotate.quality.round_serializers import BreakdownFilter
from annotate.quality.rounds import batches_of
from annotate.review.filters import STATES, confused_labels, read_filters


def show_dashboard(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    board = dashboard(request, project)
    context = {
        "project": project,
        "board": board,
        "charts": charts(board, project.scheme),
        "matrices": [(each, matrix(each)) for each in board.by_assistance if each.links],
        "practising": [person for person in board.people if person.practice],
        "recent_days": RECENT_DAYS,
    }
    return render(request, "quality/dashboard.html", context)


def show_agreement(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    only = parameters(BreakdownFilter, request.GET)
    found = breakdowns(project, hidden=hidden_pairs(request, project), **only)
    parts = {(row.pilot is None, row.pilot or row.batch): row for each in found for row in each.batches}
    context = {
        "project": project,
        "breakdowns": found,
        "parts": [parts[key] for key in sorted(parts)],
        "only": parts.get((not only.get("pilot"), only.get("pilot") or only.get("batch"))),
        "fewest": FEWEST_PAIRS,
    }
    return render(request, "quality/breakdown.html", context)


def browse_pairs(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.ADJUDICATOR)
    filters = read_filters(request.GET, project.scheme)
    page = Paginator(browser.matching(request, project, filters), Pagination.page_size).get_page(
        request.GET.get("page")
    )
    members = Q(pk__in=project.memberships.values("user"))
    people = User.objects.filter(members | Exists(project.annotations.filter(user=OuterRef("pk"))))
    context = {
        "project": project,
        "page": page,
        "rows": browser.rows(request, project, list(page)),
        "filters": filters,
        "query": urlencode(filters),
        "confused": "confusion" in filters and confused_labels(filters["confusion"], project.scheme),
        "batches": list(batches_of(project).order_by("number")),
        "assignment": "assignment" in filters and project.assignments.filter(pk=filters["assignment"]).first(),
        "states": STATES,
        "types": project.scheme.tags,
        "people": people.order_by("username").values_list("username", flat=True),
    }
    return render(request, "quality/pairs.html", context)
