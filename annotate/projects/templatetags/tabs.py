"""A project's tabs, grouped by who needs them."""

from typing import Any, NamedTuple

from django import template
from django.http import HttpRequest
from django.urls import reverse

from annotate.projects.models import Project, Role

register = template.Library()

#: Each group has the least role that needs it, and its pages by URL name. It opens at the first of them.
GROUPS = {
    "Overview": (Role.ANNOTATOR, {"project": "Overview"}),
    "Annotate": (Role.ANNOTATOR, {"editor": "Editor", "my-work": "My work", "guidelines": "Guidelines"}),
    "Knowledge": (Role.ANNOTATOR, {"knowledge": "Knowledge", "explain": "Explain"}),
    "Review": (Role.ADJUDICATOR, {"adjudicate": "Adjudicate", "pairs": "Pairs", "audit": "Audit"}),
    "Manage": (
        Role.MANAGER,
        {
            "dashboard": "Dashboard",
            "batches": "Batches",
            "rounds": "Rounds",
            "scheme": "Scheme",
            "people": "People",
            "settings": "Settings",
        },
    ),
    "Results": (Role.MANAGER, {"export": "Export", "publish": "Publish", "models": "Models", "systems": "Systems"}),
}
#: Pages without a tab, and the page that each belongs to.
_UNDER = {
    "pair": "pairs",
    "stuck": "pairs",
    "preview": "project",
    "remove-batch": "batches",
    "explanation": "explain",
    "edit-guidelines": "guidelines",
    "timesheet": "dashboard",
    "confused-pairs": "systems",
    "model-history": "models",
    "actions": "pairs",
    "agreement": "rounds",
}


class Tab(NamedTuple):
    label: str
    address: str
    current: bool


@register.inclusion_tag("projects/tabs.html")
def project_tabs(request: HttpRequest, project: Project) -> dict[str, Any]:
    name = request.resolver_match.url_name if request.resolver_match else None
    here = _UNDER.get(name or "", name)
    groups, inner = [], []
    for group, (role, every) in GROUPS.items():
        pages = {page: label for page, label in every.items() if page != "explain" or project.viewer_explains}
        if project.viewer_is(role):
            groups.append(Tab(group, reverse(next(iter(pages)), args=[project.pk]), here in pages))
            if here in pages and len(pages) > 1:
                inner = [Tab(label, reverse(page, args=[project.pk]), page == here) for page, label in pages.items()]
    return {"groups": groups, "pages": inner}
