"""The Explain page, and its drawing as a file."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from aligner.lexical import is_punctuation
from aligner.similarity import TOP
from annotate.accounts.access import signed_in
from annotate.errors import Refused
from annotate.explanations import explanations
from annotate.explanations.access import explaining_project, own_explanation, readable_explanation
from annotate.explanations.forms import SentencesForm
from annotate.jobs.models import Job
from annotate.projects.models import Project
from ists.drawing import label_of
from ists.links import Link
from ists.scheme import Scheme
from knowledge.sources import SOURCES

RECENT = 10
#: The room for the drawing on a wide screen and on a phone, in pixels.
WIDTHS = {"broad": 1000, "slim": 340}


@require_http_methods(["GET", "HEAD", "POST"])
def explain(request: HttpRequest, project_id: int) -> HttpResponse:
    project = explaining_project(request, project_id)
    form = SentencesForm(project, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            job = explanations.request_explanation(project=project, user=signed_in(request), **form.cleaned_data)
            return redirect("explanation", project.pk, job.pk)
        except Refused as error:
            form.add_error(None, str(error))
    return _page(request, project, form)


@require_safe
def explanation(request: HttpRequest, project_id: int, explanation_id: int) -> HttpResponse:
    project = explaining_project(request, project_id)
    job = readable_explanation(request, project, explanation_id)
    return _page(request, project, SentencesForm(project, initial=job.arguments), job)


@require_safe
def download(request: HttpRequest, project_id: int, explanation_id: int) -> HttpResponse:
    project = explaining_project(request, project_id)
    job = readable_explanation(request, project, explanation_id)
    return HttpResponse(
        explanations.drawing_of(explanations.finished(job), project.scheme),
        content_type="image/svg+xml; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"explanation-{job.pk}.svg")},
    )


@require_POST
def remove(request: HttpRequest, project_id: int, explanation_id: int) -> HttpResponse:
    project = explaining_project(request, project_id)
    explanations.remove_explanation(job=own_explanation(request, project, explanation_id))
    messages.success(request, "The pair and its explanation have been removed.")
    return redirect("explain", project.pk)


def _page(request: HttpRequest, project: Project, form: SentencesForm, job: Job | None = None) -> HttpResponse:
    recent = explanations.explanations_by(project=project, user=signed_in(request)).defer("result")[:RECENT]
    shown = _shown(job.result, project.scheme) if job and job.result else {}
    context = {"project": project, "form": form, "job": job, "recent": recent, **shown}
    return render(request, "explanations/explain.html", context)


def _shown(explanation: Mapping[str, Any], scheme: Scheme) -> dict[str, Any]:
    sources = {each["source"] for link in explanation["links"] for each in link["evidence"]}
    rows = [{**link, "label": label_of(Link.from_json(link), scheme)} for link in explanation["links"]]
    rows += explanation["rest"]
    return {
        "explanation": explanation,
        "lost": round(TOP - explanation["score"], 2),
        "rows": [
            row for row in rows if row["share"] or row["lost"] or not is_punctuation(row["words1"] + row["words2"])
        ],
        "drawings": {
            name: mark_safe(explanations.drawing_of(explanation, scheme, width)) for name, width in WIDTHS.items()
        },
        "credits": [source for source in SOURCES.values() if source.credit and source.name in sources],
    }
