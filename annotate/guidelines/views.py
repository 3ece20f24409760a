"""The pages on which guidelines are read and written."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.errors import Conflict, Refused
from annotate.guidelines import editions, markdown
from annotate.guidelines import serializers as shapes
from annotate.guidelines.changes import changes_html
from annotate.guidelines.examples import outdated
from annotate.guidelines.reading import reading
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role
from ists.scheme_files import is_semeval


@require_safe
def guidelines(request: HttpRequest, project_id: int) -> HttpResponse:
    project, chosen = project_for(request, project_id), parameters(shapes.GuidelinesFilter, request.GET)
    shown = reading(project, signed_in(request), **chosen)
    present = shown.number == project.guidelines_version
    context = {
        "project": project,
        "shown": shown,
        "present": present,
        "unread": shown.since and "since" not in chosen,
        "outdated": present and project.viewer_manages and outdated(project, shown.examples),
        "versions": editions.editions_of(project),
        "semeval": is_semeval(project.scheme),
    }
    return render(request, "guidelines/guidelines.html", context)


@require_POST
def mark_read(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id)
    editions.mark_read(
        project=project, user=signed_in(request), **parameters(shapes.GuidelinesReadSerializer, request.POST)
    )
    return redirect("guidelines", project_id)


def edit(request: HttpRequest, project_id: int) -> HttpResponse:
    """A refusal is shown here with the text as it was sent, so that no writing is lost."""
    project, user = project_for(request, project_id, Role.MANAGER), signed_in(request)
    sending = request.method == "POST"
    form = _sent(request) if sending else _starting_point(request, project)
    context: dict[str, Any] = {"project": project, "form": form, "limits": (shapes.MAX_TEXT, shapes.MAX_NOTE)}
    try:
        body = parameters(shapes.NewEditionSerializer, form)
        if sending and "preview" not in request.POST:
            before = project.guidelines_version
            if editions.publish(project=project, user=user, **body).number == before:
                messages.info(request, f"Nothing has changed, so version {before} stands.")
            else:
                messages.success(request, f"Version {project.guidelines_version} is published.")
            return redirect("guidelines", project_id)
        context["preview"] = editions.html_of(editions.preview(project=project, user=user, text=body["text"]))
    except Conflict as clash:
        project.refresh_from_db()
        began = editions.edition(project, min(body["base"], project.guidelines_version))
        context |= {"problem": clash, "theirs": changes_html(began, editions.edition(project))}
        form["base"] = project.guidelines_version  # Having been told, they may publish over it.
    except Refused as refusal:
        context["problem"] = refusal
    return render(request, "guidelines/edit.html", context)


def _sent(request: HttpRequest) -> dict[str, Any]:
    """Browsers send line ends as CR LF, which would count twice against the limit."""
    names = (name for name in ("text", "note", "base") if name in request.POST)
    return {name: request.POST.get(name, "").replace("\r\n", "\n") for name in names}


def _starting_point(request: HttpRequest, project: Project) -> dict[str, Any]:
    """The present text or that of an earlier `version`, with a pair to `pin` at its end."""
    start = editions.edition(project, parameters(shapes.GuidelinesFilter, request.GET).get("version"))
    text = editions.text_of(start)
    pin = None if request.GET.get("pin") in markdown.pinned(text) else request.GET.get("pin")
    if pin:
        text += f"\n\n{markdown.pin(pin)}"
    note = "" if start.number == project.guidelines_version else f"Back to version {start.number}."
    return {"text": text, "note": note, "pin": pin, "base": project.guidelines_version}
