"""Issuing tokens and password-reset links."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotate.accounts.models import Token
from annotate.accounts.secrets import digest, new_secret


def issue_token(*, user: User, name: str) -> tuple[Token, str]:
    """The token and its secret, which cannot be shown again."""
    secret = new_secret()
    return Token.objects.create(user=user, name=name, digest=digest(secret)), secret


def reset_path(user: User) -> str:
    """Where `user` can set a new password, once, within a day."""
    identity = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[identity, default_token_generator.make_token(user)])


def shareable(request: HttpRequest, path: str) -> str:
    """The address at which colleagues reach `path`."""
    return settings.LIGATURE_URL + path if settings.LIGATURE_URL else request.build_absolute_uri(path)
