"""`Authorization: Token SECRET` for the API."""

from django.contrib.auth.models import User
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from annotate.accounts.models import Token
from annotate.accounts.secrets import digest


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        try:
            token = Token.objects.select_related("user").get(digest=digest(key), user__is_active=True)
        except Token.DoesNotExist:
            raise AuthenticationFailed("This token is unknown or has been revoked.") from None
        return token.user, token
