"""Projects and their people in the API."""

from typing import Any

from rest_framework import serializers

from annotate.projects import projects
from annotate.projects.models import Invitation, Membership, Project, ResetLink
from annotate.projects.schemes import NamedSchemeField


class ProjectSerializer(serializers.ModelSerializer[Project]):
    role = serializers.CharField(read_only=True, help_text="Yours.")
    scheme = NamedSchemeField(required=False, help_text="For a new project: a preset's name, or a whole scheme.")

    class Meta:
        model = Project
        fields = ["id", *projects.SETTINGS, "scheme", "size", "role", "archived"]
        read_only_fields = ["archived"]

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(self.instance, Project) and isinstance(data, dict) and "scheme" in data:
            if data["scheme"] != self.instance.scheme.name:
                raise serializers.ValidationError({"scheme": ["Change it through the project's scheme/ route."]})
            data = {name: value for name, value in data.items() if name != "scheme"}
        return super().to_internal_value(data)


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ["user", "username", "role", "practice_pairs"]
        read_only_fields = ["user"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    made_by = serializers.CharField(source="invited_by.username", read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "role", "practice_pairs", "made_by", "expires"]
        read_only_fields = ["expires"]
        extra_kwargs = {"role": {"required": True}}


class ResetLinkSerializer(serializers.ModelSerializer[ResetLink]):
    username = serializers.CharField(source="membership.user.username")
    made_by = serializers.CharField(source="made_by.username")

    class Meta:
        model = ResetLink
        fields = ["id", "username", "made_by", "expires"]


class SecretLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="It is shown only once.")
