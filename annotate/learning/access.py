"""Runs and versions are for a project's managers, and findings for its adjudicators too."""

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404

from aligner.errors import ModelError
from annotate.accounts.access import signed_in
from annotate.errors import Conflict, Refused
from annotate.learning.findings import follow_gold
from annotate.learning.models import Fate, Finding, Retraining
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role, State
from annotate.review.access import inspectable_pairs
from annotate.review.models import Status
from annotate.review.state import WITHDRAWN
from annotate.suggestions import archives
from annotate.suggestions.models import Version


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


def findings_for(request: HttpRequest, project: Project, *, dismissed: bool = False) -> QuerySet[Finding]:
    """The open or the dismissed findings whose pairs, both of them, the user may inspect as an adjudicator."""
    follow_gold(project)
    return _visible(request, project).filter(fate=Fate.STANDS, dismissed=dismissed)


def finding_for(request: HttpRequest, finding_id: int) -> Finding:
    """It may have been settled since the user saw it."""
    project_id = Finding.objects.filter(pk=finding_id).values_list("project", flat=True).first()
    project = project_for(request, project_id or 0, Role.ADJUDICATOR)
    follow_gold(project)
    finding = _visible(request, project).filter(pk=finding_id).first()
    if finding is None:
        raise Conflict("A pair of that finding has no gold at present, or is in your own hands.")
    return finding


def _visible(request: HttpRequest, project: Project) -> QuerySet[Finding]:
    visible = inspectable_pairs(request, project).filter(state=State.GOLD)
    both = Q(gold__pair__in=visible) & (Q(other_gold=None) | Q(other_gold__pair__in=visible))
    return project.findings.filter(both).select_related("gold__pair", "other_gold__pair", "dismissed_by")
