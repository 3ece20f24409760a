"""The page of stuck pairs."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from annotate.api import parameters
from annotate.pagination import Pagination
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.review import stuck
from annotate.review.serializers import RemedySerializer


def stuck_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    if request.method == "POST":
        freed = stuck.free(project=project, **parameters(RemedySerializer, request.POST))
        if freed:
            messages.success(request, f"{freed:,} pair{pluralize(freed, ' is,s are')} no longer stuck.")
        else:
            messages.warning(request, "That freed no pair.")
        return redirect("stuck", project_id)
    page = Paginator(stuck.stuck_pairs(project), Pagination.page_size).get_page(request.GET.get("page"))
    context = {"project": project, "page": page, "rows": stuck.explain(project, list(page))}
    return render(request, "review/stuck.html", context)
