"""What the pages and the API both take from a request, and the download that both answer with."""

from collections.abc import Mapping
from typing import Any

from django.http import FileResponse, Http404, HttpRequest
from rest_framework.serializers import Serializer

from annotate.errors import Refused
from annotate.exchange.exporting import export_download
from annotate.exchange.models import Upload
from annotate.exchange.selecting import Selection
from annotate.exchange.serializers import ExportSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.quality.filters import read_filters
from annotate.review.access import inspectable_pairs
from ists.writing import Format


def parameters(serializer_class: type[Serializer[Any]], data: Mapping[str, Any]) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    if not serializer.is_valid():
        raise Refused(" ".join(f"“{name}”: {faults[0]}" for name, faults in serializer.errors.items()))
    return dict(serializer.validated_data)


def upload_for(request: HttpRequest, project_id: int, upload_id: int) -> Upload:
    upload = project_for(request, project_id, Role.MANAGER).uploads.filter(pk=upload_id).first()
    if upload is None:
        raise Http404("No such upload. It may have been imported already.")
    return upload


def selection_for(request: HttpRequest, project_id: int) -> tuple[Selection, Format]:
    project = project_for(request, project_id, Role.MANAGER)
    options = parameters(ExportSerializer, request.GET)
    visible, filters = inspectable_pairs(request, project), read_filters(request.GET)
    selection = Selection(project=project, visible=visible, filters=filters, annotator=options["annotator"])
    return selection, Format(options["file_format"])


def download_response(request: HttpRequest, project_id: int) -> FileResponse:
    selection, file_format = selection_for(request, project_id)
    name, content_type, file, summary = export_download(selection=selection, file_format=file_format)
    headers = {"Pairs-Exported": summary.exported, "Pairs-Left-Out": summary.left_out, "Cache-Control": "no-store"}
    response = FileResponse(file, as_attachment=True, filename=name, content_type=content_type, headers=headers)
    response.block_size = 1 << 16
    return response
