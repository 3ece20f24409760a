"""The Publish page and the timesheet."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotate.accounts.access import signed_in
from annotate.errors import Refused
from annotate.jobs.models import JobState
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.projects.projects import count_states
from annotate.publishing import access, releases
from annotate.publishing.forms import ReleaseForm
from annotate.publishing.models import REMEMBERED

PER_PAGE = 10


def publish(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    job = releases.latest_job(project)
    if job and job.state == JobState.DONE:
        job = None
    # What was chosen for a run that is under way, or that failed, need not be typed again.
    chosen = {name: job.arguments[name] for name in REMEMBERED} if job else {}
    sent = request.POST if request.method == "POST" else None
    form = ReleaseForm(sent, initial=chosen, instance=releases.next_release(project))
    if form.is_valid():
        try:
            releases.request_release(project=project, user=signed_in(request), **form.cleaned_data)
        except Refused as error:
            form.add_error(None, str(error))
        else:
            return redirect("publish", project_id)
    page = Paginator(releases.releases_of(project).select_related("user"), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "form": form,
        "states": count_states(project),
        "job": job,
        "page": page,
        "listed": [(release, releases.summary_of(release)) for release in page],
        "pseudonyms": project.pseudonyms.select_related("user"),
    }
    return render(request, "publishing/publish.html", context)


@require_safe
def download(request: HttpRequest, release_id: int) -> FileResponse:
    return access.download_response(request, release_id)


@require_POST
def delete(request: HttpRequest, release_id: int) -> HttpResponse:
    release = access.release_for(request, release_id)
    releases.delete_release(release=release)
    messages.success(request, f"{release} has been deleted.")
    return redirect("publish", release.project_id)


@require_safe
def timesheet(request: HttpRequest, project_id: int) -> HttpResponse:
    project, sheet = access.timesheet_for(request, project_id)
    return render(request, "publishing/timesheet.html", {"project": project, "sheet": sheet})


@require_safe
def download_timesheet(request: HttpRequest, project_id: int) -> HttpResponse:
    return access.timesheet_response(request, project_id)
