"""The list of projects, the People page, and joining by invitation."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.accounts.tokens import digest
from annotate.projects import people
from annotate.projects.access import may_create_projects, membership_for, project_for, projects_of
from annotate.projects.forms import InvitationForm, NewProjectForm
from annotate.projects.models import Pair, Project, Role, State
from annotate.projects.people import shareable
from annotate.projects.projects import create_project


def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    mine = list(projects_of(user))
    settled = Pair.objects.published().filter(project__in=mine, state=State.GOLD)
    gold = dict(settled.values_list("project").annotate(Count("project")))
    rows = [(project, gold.get(project.pk, 0)) for project in mine]
    return render(request, "projects/list.html", {"rows": rows, "may_create": may_create_projects(user)})


def new_project(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not may_create_projects(user):
        raise PermissionDenied("Ask an administrator for the permission to add projects.")
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(create_project(manager=user, **form.cleaned_data))
    return render(request, "projects/new.html", {"form": form})


def _page(request: HttpRequest, project: Project, **context: object) -> HttpResponse:
    context = {
        "project": project,
        "members": project.memberships.select_related("user").order_by("user__username"),
        "invitations": people.open_invitations().filter(project=project),
        "roles": Role.values,
        "form": InvitationForm(),
        **context,
    }
    return render(request, "projects/people.html", context)


@never_cache
def people_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    form = InvitationForm(request.POST or None)
    if not form.is_valid():
        return _page(request, project, form=form)
    invitation, path = people.invite(project=project, invited_by=signed_in(request), **form.cleaned_data)
    label = f"Send this link to the new {invitation.role}. It admits one person, within a week."
    return _page(request, project, link=shareable(request, path), link_label=label)


@require_POST
def withdraw_invitation(request: HttpRequest, project_id: int, invitation_id: int) -> HttpResponse:
    get_object_or_404(project_for(request, project_id, Role.MANAGER).invitations, pk=invitation_id).delete()
    return redirect("people", project_id)


@require_POST
@never_cache
def reset_link(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    path = people.password_reset_path(membership=membership, by=signed_in(request))
    label = f"Send this link to {membership.user}. It sets a new password once, within a day."
    return _page(request, membership.project, link=shareable(request, path), link_label=label)


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = people.open_invitations().filter(digest=digest(secret)).first()
    if invitation is None:
        reason = "This invitation has been used or has expired. Ask the project's manager for a new one."
        return render(request, "400.html", {"reason": reason}, status=404)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if request.method == "POST" and request.user.is_authenticated:
        people.accept(invitation=invitation, user=signed_in(request))
    elif form.is_valid():
        user = form.save(commit=False)  # Hashes the password, which is too slow to do under the write lock.
        with transaction.atomic():
            user.save()
            people.accept(invitation=invitation, user=user)
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    else:
        return render(request, "projects/join.html", {"invitation": invitation, "form": form})
    return redirect(invitation.project)
