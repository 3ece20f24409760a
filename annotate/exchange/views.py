"""The upload, preview and export pages."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST, require_safe

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.errors import Refused
from annotate.exchange.access import download_response, selection_for, upload_for
from annotate.exchange.exports import annotators_of
from annotate.exchange.imports import import_upload
from annotate.exchange.serializers import ImportSerializer, columns_of, links_of
from annotate.exchange.uploads import TOO_LARGE, announces_too_much, create_upload, discard_upload, preview_upload
from annotate.projects.access import project_for
from annotate.projects.models import Role
from ists.errors import InputError


@csrf_exempt  # The check reads the whole body, so it is made in `_receive`, once the size is known to be allowed.
@require_POST
def upload(request: HttpRequest, project_id: int) -> HttpResponse:
    project_for(request, project_id, Role.MANAGER)
    if announces_too_much(request):
        return render(request, "400.html", {"reason": TOO_LARGE}, status=413)
    return _receive(request, project_id)


@csrf_protect
def _receive(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    return redirect("preview", project_id, create_upload(project=project, files=request.FILES.getlist("files")).pk)


def preview(request: HttpRequest, project_id: int, upload_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    if not project.uploads.filter(pk=upload_id).exists():  # As after Back, or from a second tab.
        messages.info(request, "That upload has been imported or discarded already.")
        return redirect(project)
    upload = upload_for(request, project_id, upload_id)
    options = parameters(ImportSerializer, request.POST if request.method == "POST" else request.GET)
    columns = columns_of(options)
    if request.method == "POST":
        try:
            job = import_upload(upload=upload, user=signed_in(request), columns=columns, links=links_of(options))
        except InputError as error:
            raise Refused(str(error)) from error
        if not job.unfinished:
            messages.success(request, job.message)
        return redirect(project)
    shown = preview_upload(upload=upload, columns=columns, count_from=options.get("count_from"))
    chosen = shown.table.chosen if shown.table else columns
    context = {"project": project, "preview": shown, "columns": chosen, "count_from": options.get("count_from")}
    return render(request, "exchange/preview.html", context)


@require_POST
def discard(request: HttpRequest, project_id: int, upload_id: int) -> HttpResponse:
    discard_upload(upload=upload_for(request, project_id, upload_id))
    return redirect("project", project_id)


@require_safe
def export(request: HttpRequest, project_id: int) -> HttpResponse:
    selection, file_format = selection_for(request, project_id)
    context = {
        "project": selection.project,
        "selection": selection,
        "summary": selection.summary(),
        "file_format": file_format,
        "annotators": annotators_of(selection.project).values_list("username", flat=True),
    }
    return render(request, "exchange/export.html", context)


@require_safe
def download(request: HttpRequest, project_id: int) -> FileResponse:
    return download_response(request, project_id)
