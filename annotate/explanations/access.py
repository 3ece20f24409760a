"""Who may have pairs explained. An explanation is its asker's alone."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotate.accounts.access import signed_in
from annotate.explanations.explanations import explanations_by, pair_of
from annotate.jobs.models import Job
from annotate.projects.access import project_for
from annotate.projects.models import Project
from annotate.review.suggestions import refuse_blind


def explaining_project(request: HttpRequest, project_id: int) -> Project:
    project = project_for(request, project_id)
    if not project.viewer_explains:
        raise PermissionDenied(f"Annotators cannot use Explain in {project}. A manager can allow it under Settings.")
    return project


def own_explanation(request: HttpRequest, project: Project, explanation_id: int) -> Job:
    return get_object_or_404(explanations_by(project=project, user=signed_in(request)), pk=explanation_id)


def readable_explanation(request: HttpRequest, project: Project, explanation_id: int) -> Job:
    """It is withheld if the user has since been given its pair blind."""
    job = own_explanation(request, project, explanation_id)
    refuse_blind(signed_in(request), [pair_of(job)])
    return job
