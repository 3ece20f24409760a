"""A project's settings in the API, with those that reach into other apps."""

from typing import Any

from rest_framework import serializers as s

from annotate.projects.models import Project
from annotate.projects.projects import count_states
from annotate.projects.serializers import ProjectSerializer
from annotate.suggestions.systems import shown_system


class _ShownSystemField(s.CharField):
    def get_attribute(self, instance: Project) -> str:
        return shown_system(instance)


class SettingsSerializer(ProjectSerializer):
    archived = s.BooleanField(required=False, help_text="It takes no imports and hands out no pairs.")
    shown_columns = s.ListField(
        child=s.CharField(trim_whitespace=False, max_length=1000),
        required=False,
        max_length=500,
        help_text="The files' other columns that people see beside a pair.",
    )
    shown_system = _ShownSystemField(
        required=False,
        allow_blank=True,
        max_length=80,
        help_text="The imported system whose suggestions annotators see; empty for the project's aligner.",
    )
    systems: "s.StringRelatedField[Any]" = s.StringRelatedField(
        many=True, read_only=True, help_text="The imported ones."
    )

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "shown_columns", "shown_system", "systems"]


class ProjectDetailSerializer(SettingsSerializer):
    states = s.SerializerMethodField(help_text="How many pairs are open, disputed, gold and excluded.")

    class Meta(SettingsSerializer.Meta):
        fields = [*SettingsSerializer.Meta.fields, "states"]

    def get_states(self, project: Project) -> dict[str, int]:
        return count_states(project)


class DeletionSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=200, help_text="The project's, as a confirmation.")
