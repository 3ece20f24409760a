"""Who is asking."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest


def signed_in(request: HttpRequest) -> User:
    """The request's user. Middleware and the API's defaults have turned everyone else away."""
    user: AbstractBaseUser | AnonymousUser = request.user
    assert isinstance(user, User)
    return user


def administrator(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.is_superuser:
        raise PermissionDenied("Only an administrator can import into the knowledge graph.")
    return user
