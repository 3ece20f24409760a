"""Password reset links. Whoever holds one can become that person, so it must give its maker no new rights."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from annotate.accounts.tokens import digest, new_secret
from annotate.errors import Refused
from annotate.projects.models import Membership, Project, ResetLink, Role

RESET_LINK_LIFE = timedelta(days=1)


def make_reset_link(*, membership: Membership, by: User) -> str:
    """The path of the link, which cannot be shown again."""
    user = membership.user
    if not _may_reset(by, user):
        raise Refused(f"{user} has rights outside your projects. Ask an administrator to reset their password.")
    secret, expires = new_secret(), timezone.now() + RESET_LINK_LIFE
    membership.reset_links.create(digest=digest(secret), password=digest(user.password), made_by=by, expires=expires)
    return reverse("reset-password", args=[urlsafe_base64_encode(str(user.pk).encode()), secret])


def _may_reset(by: User, user: User) -> bool:
    managed = by.memberships.filter(role=Role.MANAGER).values("project")
    privileged = user.is_staff or user.is_superuser or user.groups.exists() or user.user_permissions.exists()
    return by.is_active and (
        by.is_superuser or not (privileged or user.memberships.exclude(project__in=managed).exists())
    )


def reset_links_of(project: Project) -> QuerySet[ResetLink]:
    return ResetLink.objects.filter(membership__project=project)


def working(links: QuerySet[ResetLink]) -> list[ResetLink]:
    """Those that are unused, in time, and made by someone who could make them now."""
    timely = links.filter(expires__gt=timezone.now()).select_related("membership__user", "made_by").order_by("pk")
    return [
        link
        for link in timely
        if link.password == digest(link.membership.user.password) and _may_reset(link.made_by, link.membership.user)
    ]


class StoredLinks:
    """Stands in for the token generator of Django's reset view."""

    def check_token(self, user: User, token: str | None) -> bool:
        return bool(token and working(ResetLink.objects.filter(membership__user=user, digest=digest(token))))
