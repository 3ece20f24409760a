"""API tokens, and the secrets of tokens and links. Only digests are stored, so a copied database admits no one."""

import hashlib
import secrets

from django.contrib import messages
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from annotate.accounts.models import Token
from annotate.statements import prepared


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(*, user: User, name: str) -> tuple[Token, str]:
    """The token and its secret, which cannot be shown again."""
    secret = new_secret()
    return Token.objects.create(user=user, name=name, digest=digest(secret)), secret


def revoke_tokens(*, user: AbstractBaseUser) -> int:
    """Whoever knew a password could have made a token with it, so tokens end with the password."""
    return Token.objects.filter(user=user.pk).delete()[0]


def show_once(request: HttpRequest, label: str, secret: str) -> None:
    """On the page that a form leads to, so that reloading that page makes no second secret."""
    messages.success(request, f"{label}\n{secret}", extra_tags="secret")


@prepared
def _tokens(*, digest: str) -> QuerySet[Token]:
    return Token.objects.filter(digest=digest, user__is_active=True).select_related("user")


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        for token in _tokens(digest=digest(key)):
            return token.user, token
        raise AuthenticationFailed("This token is unknown or has been revoked.")
