"""What the API is told about a release or a timesheet, and what it answers."""

from typing import Any

from rest_framework import serializers as s

from annotate.publishing.models import OPTIONS, Pseudonym, Release


class ReleaseOptionsSerializer(s.ModelSerializer[Release]):
    """The licence, the texts, the shares and the seed are by default those of the release before."""

    class Meta:
        model = Release
        fields = OPTIONS
        extra_kwargs = {"licence": {"required": False}}


class ReleaseSerializer(s.ModelSerializer[Release]):
    pairs = s.IntegerField()
    splits = s.DictField(child=s.IntegerField(), help_text="How many pairs each split has.")
    left_out = s.DictField(
        child=s.IntegerField(), help_text="By reason: `open`, `disputed`, `excluded`, or `joining` two splits."
    )
    notes = s.ListField(child=s.CharField(), help_text="What to check before passing it on. They are not in the zip.")

    class Meta:
        model = Release
        fields = ["id", "number", "created", *OPTIONS, "pairs", "splits", "left_out", "notes", "size", "sha256"]


class ReleaseDetailSerializer(ReleaseSerializer):
    class Meta(ReleaseSerializer.Meta):
        fields = [*ReleaseSerializer.Meta.fields, "card"]


class PseudonymSerializer(s.Serializer[Pseudonym]):
    pseudonym = s.CharField(source="__str__")
    username = s.CharField(source="user.username", allow_null=True, help_text="Null once the account is gone.")


class PeriodSerializer(s.Serializer[Any]):
    start = s.DateField(required=False, allow_null=True, help_text="The first day, in UTC: by default, `end`'s 1st.")
    end = s.DateField(required=False, allow_null=True, help_text="The last day, which counts: by default, today.")


class WorkDoneSerializer(s.Serializer[Any]):
    pairs = s.IntegerField(help_text="Pairs first submitted on those days.")
    practice_pairs = s.IntegerField()
    adjudicated = s.IntegerField(help_text="Pairs whose gold was settled or corrected. That work is not timed.")
    seconds = s.IntegerField(help_text="Active time in the editor, on drafts and practice too.")


class ShiftSerializer(WorkDoneSerializer):
    username = s.CharField()
    member = s.BooleanField()


class TimesheetSerializer(s.Serializer[Any]):
    start = s.DateField()
    end = s.DateField()
    people = ShiftSerializer(many=True)
    total = WorkDoneSerializer()
