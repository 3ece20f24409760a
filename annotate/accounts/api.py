"""Your account and tokens in the API."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import DestroyAPIView, ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.accounts.access import signed_in
from annotate.accounts.models import Token
from annotate.accounts.serializers import NewTokenSerializer, TokenSerializer, UserSerializer
from annotate.accounts.tokens import issue_token
from annotate.api import validated


class Me(RetrieveAPIView[User]):
    """Who you are signed in as."""

    serializer_class = UserSerializer

    def get_object(self) -> User:
        return signed_in(self.request)


class Tokens(ListAPIView[Token]):
    """Your API tokens."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return signed_in(self.request).tokens.all()

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token that acts as you."""
        token, secret = issue_token(user=signed_in(request), **validated(TokenSerializer, request))
        return Response({"id": token.pk, "secret": secret}, status=201)


class RevokeToken(DestroyAPIView[Token]):
    """Revoke one of your tokens."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    lookup_url_kwarg = "token_id"

    def get_queryset(self) -> QuerySet[Token]:
        return signed_in(self.request).tokens.all()
