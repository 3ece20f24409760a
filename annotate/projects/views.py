"""The list of projects, the People page, and the pages of its links."""

from contextlib import suppress

from django.contrib.auth import authenticate, login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.accounts.forms import ResetPasswordForm
from annotate.accounts.tokens import digest, show_once
from annotate.errors import Refused
from annotate.projects import people, resets
from annotate.projects.access import may_create_projects, membership_for, project_for, projects_of
from annotate.projects.forms import InvitationForm, NewProjectForm
from annotate.projects.models import Invitation, Pair, Role, State
from annotate.projects.people import shareable
from annotate.projects.projects import create_project

_BACKEND = "django.contrib.auth.backends.ModelBackend"


def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    mine = list(projects_of(user))
    settled = Pair.objects.published().filter(project__in=mine, state=State.GOLD)
    gold = dict(settled.values_list("project").annotate(Count("project")))
    context = {
        "rows": [(project, gold.get(project.pk, 0)) for project in mine if not project.archived],
        "archived": [project for project in mine if project.archived],
        "may_create": may_create_projects(user),
    }
    return render(request, "projects/list.html", context)


def new_project(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not may_create_projects(user):
        raise PermissionDenied("Ask an administrator for the permission to add projects.")
    form = NewProjectForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return redirect(create_project(manager=user, **form.cleaned_data))
        except Refused as error:
            form.add_error(None, str(error))
    return render(request, "projects/new.html", {"form": form})


@never_cache
def people_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        invitation, path = people.invite(project=project, invited_by=signed_in(request), **form.cleaned_data)
        label = f"Send this link to the new {invitation.role}. It admits one person, within a week."
        show_once(request, label, shareable(request, path))
        return redirect("people", project_id)
    context = {
        "project": project,
        "members": project.memberships.select_related("user").order_by("user__username"),
        "invitations": people.open_invitations().filter(project=project),
        "reset_links": resets.working(resets.reset_links_of(project)),
        "roles": Role.values,
        "form": form,
    }
    return render(request, "projects/people.html", context)


@require_POST
def withdraw_invitation(request: HttpRequest, project_id: int, invitation_id: int) -> HttpResponse:
    get_object_or_404(project_for(request, project_id, Role.MANAGER).invitations, pk=invitation_id).delete()
    return redirect("people", project_id)


@require_POST
def reset_link(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    path = resets.make_reset_link(membership=membership, by=signed_in(request))
    label = f"Send this link to {membership.user}. It sets a new password once, within a day."
    show_once(request, label, shareable(request, path))
    return redirect("people", project_id)


@require_POST
def withdraw_reset_link(request: HttpRequest, project_id: int, reset_link_id: int) -> HttpResponse:
    get_object_or_404(resets.reset_links_of(project_for(request, project_id, Role.MANAGER)), pk=reset_link_id).delete()
    return redirect("people", project_id)


class ResetPassword(PasswordResetConfirmView):
    template_name = "accounts/password.html"
    form_class = ResetPasswordForm
    token_generator = resets.StoredLinks()
    success_url = reverse_lazy("projects")
    post_reset_login = True
    post_reset_login_backend = _BACKEND


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = people.open_invitations().filter(digest=digest(secret)).first()
    if invitation and request.method == "POST":
        with suppress(IntegrityError, Refused):  # Another click, or another person, was quicker.
            if _accept(request, invitation):
                return redirect(invitation.project)
    if (
        used := Invitation.objects.filter(digest=digest(secret), expires__gt=timezone.now())
        .exclude(used_by=None)
        .first()
    ):
        if request.method == "POST" and _is_from(request, used.used_by):
            return redirect(used.project)
        invitation = None
    if invitation is None:
        reason = "This invitation has been used or withdrawn, or has expired. Ask the project's manager for a new one."
        return render(request, "400.html", {"reason": reason}, status=404)
    return render(
        request, "projects/join.html", {"invitation": invitation, "form": UserCreationForm(request.POST or None)}
    )


def _accept(request: HttpRequest, invitation: Invitation) -> bool:
    if request.user.is_authenticated:
        people.accept(invitation=invitation, user=signed_in(request))
        return True
    form: UserCreationForm[User] = UserCreationForm(request.POST)
    if not form.is_valid():
        return False
    user = form.save(commit=False)  # Hashes the password, which is too slow to do under the write lock.
    with transaction.atomic():
        user.save()
        people.accept(invitation=invitation, user=user)
    login(request, user, _BACKEND)
    return True


def _is_from(request: HttpRequest, user: User | None) -> bool:
    """A browser drops the answer to a first click, and its sign-in with it. The second click has the same password."""
    username, password = request.POST.get("username", "").strip(), request.POST.get("password1")
    claimed = not request.user.is_authenticated and user and username == user.username
    if claimed and authenticate(request, username=username, password=password):
        login(request, user, _BACKEND)
    return request.user == user
