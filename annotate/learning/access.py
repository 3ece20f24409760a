"""Runs and versions are for a project's managers."""

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404

from aligner.errors import ModelError
from annotate.errors import Refused
from annotate.learning import archives
from annotate.learning.models import Retraining, Version
from annotate.projects.access import project_for, signed_in
from annotate.projects.models import Role
from annotate.review.models import Status
from annotate.review.settling import WITHDRAWN


def version_for(request: HttpRequest, version_id: int) -> Version:
    version = get_object_or_404(Version, pk=version_id)
    version.project = project_for(request, version.project_id, Role.MANAGER)
    return version


def retraining_for(request: HttpRequest, retraining_id: int) -> Retraining:
    retraining = get_object_or_404(Retraining.objects.defer("snapshot"), pk=retraining_id)
    retraining.project = project_for(request, retraining.project_id, Role.MANAGER)
    return retraining


def download_for(request: HttpRequest, version_id: int) -> FileResponse:
    """The version's zip file, unless the user could have it suggest for a pair that they are annotating blind."""
    version = version_for(request, version_id)
    unfinished = version.project.annotations.filter(user=signed_in(request), status__in=[Status.DRAFT, Status.LAPSED])
    if unfinished.filter(pair__blind=True).exclude(pair__state__in=WITHDRAWN).exists():
        raise PermissionDenied("You are annotating a pair blind. Submit or skip it before you download a model.")
    try:
        archives.check_present(version)
    except ModelError as error:
        raise Refused(str(error)) from error
    return FileResponse(default_storage.open(str(version.archive.name)), as_attachment=True, filename=f"{version}.zip")
