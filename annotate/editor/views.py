"""The pages that hold the editor. Their scripts do the rest through the review API."""

from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.accounts.access import signed_in
from annotate.graph.models import RELATION_CHOICES
from annotate.guidelines.reading import reading
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role
from annotate.review.access import pair_for
from annotate.review.annotations import annotations_by
from annotate.review.models import Revision
from ists.scheme_files import is_semeval

PAGE_SIZE = 50
_LATEST = Revision.objects.filter(pk=OuterRef("latest"))


def _editor_page(request: HttpRequest, template: str, project: Project, pair_id: int | None = None) -> HttpResponse:
    user = signed_in(request)
    guidelines = reading(project, user)
    config = {
        "project": project.pk,
        "pair": pair_id,
        "scheme": project.scheme.json,
        "guidelines": {"version": guidelines.number, "unread": guidelines.since is not None},
        "leaseMinutes": project.lease_minutes,
        "manages": project.viewer_manages,
        "user": user.pk,
        "username": user.username,
        # Names this person's unsent edits in the browser. Ids alone recur in another installation at the same address.
        "owner": salted_hmac(__name__, str(user.pk), algorithm="sha256").hexdigest()[:16],
        "csrf": get_token(request),
        "signIn": reverse("sign-in"),
        "myWork": reverse("my-work", args=[project.pk]),
        "skipped": f"{reverse('inbox')}?box=skipped&project={project.pk}",
        "editGuidelines": reverse("edit-guidelines", args=[project.pk]),
    }
    context = {
        "project": project,
        "config": config,
        "guidelines": guidelines,
        "relations": RELATION_CHOICES,
        "semeval": is_semeval(project.scheme),
    }
    return render(request, template, context)


@require_safe
@never_cache
def editor(request: HttpRequest, project_id: int) -> HttpResponse:
    return _editor_page(request, "editor/annotate.html", project_for(request, project_id))


@require_safe
@never_cache
def adjudicate(request: HttpRequest, project_id: int) -> HttpResponse:
    return _editor_page(request, "editor/adjudicate.html", project_for(request, project_id, Role.ADJUDICATOR))


@require_safe
@never_cache
def pair(request: HttpRequest, pair_id: int) -> HttpResponse:
    return _editor_page(request, "editor/adjudicate.html", pair_for(request, pair_id).project, pair_id)


@require_safe
def my_work(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    differing = "differing" in request.GET
    annotations = annotations_by(project=project, user=signed_in(request), differing=differing)
    annotations = annotations.annotate(made_under=Subquery(_LATEST.values("guidelines")))
    page = Paginator(annotations, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "editor/my_work.html", {"project": project, "page": page, "differing": differing})
