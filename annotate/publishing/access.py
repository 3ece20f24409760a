"""Releases and the timesheet are for a project's managers."""

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.projects.access import project_for
from annotate.projects.models import Pair, Project, Role, State
from annotate.publishing import archives
from annotate.publishing.models import Release
from annotate.publishing.serializers import PeriodSerializer
from annotate.publishing.timesheet import Timesheet, as_csv, timesheet
from annotate.review.access import unfinished_work
from annotate.review.models import Gold, Origin
from annotate.review.sightings import note_listing
from annotate.review.state import WITHDRAWN


def release_for(request: HttpRequest, release_id: int) -> Release:
    release = get_object_or_404(Release, pk=release_id)
    release.project = project_for(request, release.project_id, Role.MANAGER)
    return release


def download_response(request: HttpRequest, release_id: int) -> FileResponse:
    """An export leaves out the pairs that its user is annotating. A frozen zip cannot, so it waits for them."""
    release, user = release_for(request, release_id), signed_in(request)
    project = release.project
    # A pair that had no gold by then cannot be in the zip.
    may_be_in_it = Exists(Gold.objects.filter(pair=OuterRef("pk"), created__lte=release.created))
    held = Pair.objects.filter(may_be_in_it, pk__in=unfinished_work(request, project).values("pair"))
    if pair := held.exclude(state__in=WITHDRAWN).first():
        raise PermissionDenied(f"This release may show others' work on pair {pair.key}. Submit or skip yours first.")
    file = archives.open_zip(release)
    # Whoever has submitted a pair is shown its gold, so gold that is not one person's has swayed them already.
    swayed = Exists(Gold.objects.filter(pair=OuterRef("pair")).exclude(origin=Origin.SOLE))
    own = project.annotations.filter(~swayed | Q(submitted=None), user=user).values("pair")
    for pairs in (Pair.objects.filter(pk__in=own), project.pairs.filter(state=State.OPEN)):
        note_listing(user=user, pairs=pairs.filter(may_be_in_it))
    headers = {"ETag": f'"{release.sha256}"', "Cache-Control": "no-store"}
    response = FileResponse(
        file, as_attachment=True, filename=f"{release.stem}.zip", content_type="application/zip", headers=headers
    )
    response.block_size = 1 << 16
    return response


def timesheet_for(request: HttpRequest, project_id: int) -> tuple[Project, Timesheet]:
    project = project_for(request, project_id, Role.MANAGER)
    return project, timesheet(project, **parameters(PeriodSerializer, request.GET))


def timesheet_response(request: HttpRequest, project_id: int) -> HttpResponse:
    project, sheet = timesheet_for(request, project_id)
    disposition = content_disposition_header(True, f"{project.name}.timesheet.{sheet.start}.{sheet.end}.csv")
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return HttpResponse(as_csv(sheet), content_type="text/csv; charset=utf-8", headers=headers)
