"""Inviting people, changing their roles, and removing them."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from annotate.accounts.tokens import digest, new_secret
from annotate.errors import Refused
from annotate.projects.models import Invitation, Membership, Project, Role

INVITATION_LIFE = timedelta(days=7)


def invite(*, project: Project, invited_by: User, role: str, practice_pairs: int = 0) -> tuple[Invitation, str]:
    """The invitation and the path of its link, which cannot be shown again."""
    secret = new_secret()
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        practice_pairs=practice_pairs,
        digest=digest(secret),
        invited_by=invited_by,
        expires=timezone.now() + INVITATION_LIFE,
    )
    return invitation, reverse("join", args=[secret])


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).select_related("project").order_by("pk")


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """A link admits one person. Someone who is in the project already does not use it up."""
    if invitation.project.memberships.filter(user=user).exists():
        return
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Refused("Someone else has just used this invitation.")
    Membership.objects.create(
        project=invitation.project, user=user, role=invitation.role, practice_pairs=invitation.practice_pairs
    )


@transaction.atomic
def change_member(*, membership: Membership, role: str, practice_pairs: int) -> None:
    if role != Role.MANAGER:
        _step_down(membership)
    membership.role, membership.practice_pairs = role, practice_pairs
    membership.save()


def _step_down(membership: Membership) -> None:
    managers = membership.project.memberships.filter(role=Role.MANAGER).select_for_update()
    if [manager.pk for manager in managers] == [membership.pk]:
        raise Refused(f"{membership.user} is the only manager. Make someone else a manager first.")
    membership.project.invitations.filter(invited_by=membership.user).delete()


def password_reset_path(*, membership: Membership, by: User) -> str:
    """Whoever holds the link can become that person, so it must give `by` no rights that they lack."""
    user = membership.user
    managed = by.memberships.filter(role=Role.MANAGER).values("project")
    privileged = user.is_staff or user.is_superuser or user.get_all_permissions()
    if not by.is_superuser and (privileged or user.memberships.exclude(project__in=managed).exists()):
        raise Refused(f"{user} has rights outside your projects. Ask an administrator to reset their password.")
    return reset_path(user)


def reset_path(user: User) -> str:
    """Where `user` can set a new password, once, within a day."""
    identity = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[identity, default_token_generator.make_token(user)])


def shareable(request: HttpRequest, path: str) -> str:
    """The address at which colleagues reach `path`."""
    return settings.LIGATURE_URL + path if settings.LIGATURE_URL else request.build_absolute_uri(path)
