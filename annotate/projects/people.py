"""Inviting people, changing their roles, and removing them."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from annotate.accounts.tokens import digest, new_secret
from annotate.errors import Refused
from annotate.projects.models import Invitation, Membership, Project, ResetLink, Role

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
    """Those that are unused, in time, and made by someone who could make them now."""
    manages = Membership.objects.filter(project=OuterRef("project"), user=OuterRef("invited_by"), role=Role.MANAGER)
    entitled = Q(invited_by__is_active=True) & (Q(invited_by__is_superuser=True) | Exists(manages))
    unused = Invitation.objects.filter(entitled, used_by=None, expires__gt=timezone.now())
    return unused.select_related("project", "invited_by").order_by("pk")


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """A link admits one person, or raises a member to its role. One who has that role already does not use it up."""
    member = invitation.project.memberships.filter(user=user).first()
    if member and Role.values.index(member.role) >= Role.values.index(invitation.role):
        return
    if not Invitation.objects.filter(pk=invitation.pk, used_by=None).update(used_by=user):
        raise Refused("Someone else has just used this invitation.")
    role = {"role": invitation.role}
    invitation.project.memberships.update_or_create(
        user=user, defaults=role, create_defaults={**role, "practice_pairs": invitation.practice_pairs}
    )


@transaction.atomic
def change_member(*, membership: Membership, **changes: Any) -> None:
    """`changes` may hold `role` and `practice_pairs`."""
    if changes.get("role", Role.MANAGER) != Role.MANAGER:
        step_down(membership)
    for name, value in changes.items():
        setattr(membership, name, value)
    membership.save(update_fields=list(changes))


def step_down(membership: Membership) -> None:
    managers = membership.project.memberships.filter(role=Role.MANAGER).select_for_update()
    if [manager.pk for manager in managers] == [membership.pk]:
        raise Refused(f"{membership.user} is the only manager. Make someone else a manager first.")
    membership.project.invitations.filter(invited_by=membership.user).delete()
    ResetLink.objects.filter(membership__project=membership.project, made_by=membership.user).delete()


def shareable(request: HttpRequest, path: str) -> str:
    """The address at which colleagues reach `path`."""
    return settings.LIGATURE_URL + path if settings.LIGATURE_URL else request.build_absolute_uri(path)
