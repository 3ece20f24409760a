"""Accounts and tokens in the API."""

from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from annotate.accounts.models import Token


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username"]


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created"]


class NewTokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    secret = serializers.CharField(help_text="Send it as `Authorization: Token SECRET`. It is shown only once.")
