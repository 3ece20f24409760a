"""Who may see a project. Outsiders get a 404, so that they learn nothing; members short of a role get a 403."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, Value
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotate.accounts.access import signed_in
from annotate.projects.models import Membership, Project, Role
from annotate.statements import prepared


def projects_of(user: User) -> QuerySet[Project]:
    """The projects that `user` is in, each with their `role`. Administrators manage every project."""
    return _projects(user.is_superuser, user.pk)


def _projects(administrator: bool, user: int) -> QuerySet[Project]:
    projects = Project.objects.all() if administrator else Project.objects.filter(memberships__user=user)
    role = Value(Role.MANAGER.value) if administrator else F("memberships__role")
    return projects.annotate(role=role)  # type: ignore[no-redef]


@prepared
def _project(administrator: bool, /, *, user: int, project: int) -> QuerySet[Project]:
    return _projects(administrator, user).filter(pk=project)


def project_for(request: HttpRequest, project_id: int, role: Role = Role.ANNOTATOR) -> Project:
    """The project, if the request's user has at least `role` in it."""
    user = signed_in(request)
    project = next(iter(_project(user.is_superuser, user=user.pk, project=project_id)), None)
    if project is None:
        raise Http404("No such project.")
    if not project.viewer_is(role):
        raise PermissionDenied(f"This needs the {role} role in {project}.")
    return project


def membership_for(request: HttpRequest, project_id: int, user_id: int) -> Membership:
    """Someone's place in a project that the request's user manages."""
    return get_object_or_404(project_for(request, project_id, Role.MANAGER).memberships, user=user_id)


def may_create_projects(user: User) -> bool:
    return user.has_perm("projects.add_project")
