"""The people page, and joining by invitation."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.secrets import digest
from annotate.accounts.services import shareable
from annotate.errors import Refused
from annotate.projects import people as services
from annotate.projects.access import membership_for, project_for, signed_in
from annotate.projects.forms import InvitationForm, MemberForm
from annotate.projects.models import Project, Role


def _page(request: HttpRequest, project: Project, **context: object) -> HttpResponse:
    context = {
        "project": project,
        "members": project.memberships.select_related("user").order_by("user__username"),
        "invitations": services.open_invitations().filter(project=project),
        "roles": Role.values,
        "form": InvitationForm(),
        **context,
    }
    return render(request, "projects/people.html", context)


@never_cache
def people(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    form = InvitationForm(request.POST or None)
    if not form.is_valid():
        return _page(request, project, form=form)
    invitation, path = services.invite(project=project, invited_by=signed_in(request), **form.cleaned_data)
    label = f"Send this link to the new {invitation.role}. It admits one person, within a week."
    return _page(request, project, link=shareable(request, path), link_label=label)


@require_POST
def withdraw_invitation(request: HttpRequest, project_id: int, invitation_id: int) -> HttpResponse:
    get_object_or_404(project_for(request, project_id, Role.MANAGER).invitations, pk=invitation_id).delete()
    return redirect("people", project_id)


@require_POST
def change_member(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    form = MemberForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose a role, and 0 to 100 practice pairs.")
    services.change_member(membership=membership, **form.cleaned_data)
    messages.success(request, f"{membership.user} has been updated.")
    return redirect(membership.project) if membership.user == request.user else redirect("people", project_id)


@require_POST
def remove_member(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    services.remove_member(membership=membership)
    messages.success(request, f"{membership.user} has been removed. Their work is kept.")
    return redirect("projects") if membership.user == request.user else redirect("people", project_id)


@require_POST
@never_cache
def reset_link(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    membership = membership_for(request, project_id, user_id)
    path = services.password_reset_path(membership=membership, by=signed_in(request))
    label = f"Send this link to {membership.user}. It sets a new password once, within a day."
    return _page(request, membership.project, link=shareable(request, path), link_label=label)


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = services.open_invitations().filter(digest=digest(secret)).first()
    if invitation is None:
        reason = "This invitation has been used or has expired. Ask the project's manager for a new one."
        return render(request, "400.html", {"reason": reason}, status=404)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if request.method == "POST" and request.user.is_authenticated:
        services.accept(invitation=invitation, user=signed_in(request))
    elif form.is_valid():
        user = form.save(commit=False)  # Hashes the password, which is too slow to do under the write lock.
        with transaction.atomic():
            user.save()
            services.accept(invitation=invitation, user=user)
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    else:
        return render(request, "projects/join.html", {"invitation": invitation, "form": form})
    return redirect(invitation.project)
