"""The upload, batch or export that a request names, if its user manages the project."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.errors import Refused
from annotate.exchange.batches import batches_of
from annotate.exchange.exports import Selection, export_download
from annotate.exchange.models import Upload
from annotate.exchange.serializers import ExportSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Batch, Pair, Role
from annotate.review.access import inspectable_pairs
from annotate.review.filters import read_filters
from annotate.review.sightings import note_listing
from ists.writing import Format, formats_for


def upload_for(request: HttpRequest, project_id: int, upload_id: int) -> Upload:
    upload = project_for(request, project_id, Role.MANAGER).uploads.filter(pk=upload_id).first()
    if upload is None:
        raise Http404("No such upload. It may have been imported already.")
    return upload


def batch_for(request: HttpRequest, project_id: int, number: int) -> Batch:
    project = project_for(request, project_id, Role.MANAGER)
    batch = batches_of(project).filter(number=number).first()
    if batch is None:
        raise Http404("No such batch. It may have been removed already.")
    batch.project = project
    return batch


def selection_for(request: HttpRequest, project_id: int) -> tuple[Selection, Format]:
    project = project_for(request, project_id, Role.MANAGER)
    options = parameters(ExportSerializer, request.GET)
    formats = formats_for(project.scheme)
    if (file_format := Format(options.pop("file_format", formats[0]))) not in formats:
        raise Refused(f"The format {file_format} cannot hold this project's scheme. Use {' or '.join(formats)}.")
    visible, filters = inspectable_pairs(request, project), read_filters(request.GET, project.scheme)
    selection = Selection(project=project, visible=visible, filters=filters, **options)
    return selection, file_format


def download_response(request: HttpRequest, project_id: int) -> FileResponse:
    selection, file_format = selection_for(request, project_id)
    user = signed_in(request)
    if selection.annotator != user.username:
        shown: QuerySet[Any] = selection.annotations() if selection.annotator else selection.gold()
        note_listing(user=user, pairs=Pair.objects.filter(pk__in=shown.order_by().values("pair")))
    name, content_type, file, summary = export_download(selection=selection, file_format=file_format)
    headers = {"Pairs-Exported": summary.exported, "Pairs-Left-Out": summary.left_out, "Cache-Control": "no-store"}
    response = FileResponse(file, as_attachment=True, filename=name, content_type=content_type, headers=headers)
    response.block_size = 1 << 16
    return response
