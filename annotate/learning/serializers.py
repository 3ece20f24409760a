"""Runs, versions and findings in the API."""

from typing import Any

from rest_framework import serializers as s

from annotate.jobs.serializers import JobSerializer
from annotate.learning.history import standing
from annotate.learning.models import Doubt, Finding, Retraining
from annotate.suggestions.models import Cause, Promotion, Version


class ModelFiguresSerializer(s.Serializer[Any]):
    ali = s.FloatField()
    type = s.FloatField()
    score = s.FloatField()
    type_score = s.FloatField()


class GainSerializer(s.Serializer[Any]):
    value = s.FloatField(help_text="The candidate's F1 less the live model's.")
    low = s.FloatField(help_text="The ends of its 95% interval, from a paired bootstrap.")
    high = s.FloatField()


class ScoresSerializer(s.Serializer[Any]):
    candidate = ModelFiguresSerializer()
    live = ModelFiguresSerializer()
    ali_gain = GainSerializer()
    type_score_gain = GainSerializer()
    beats_chance = s.BooleanField()


class VerdictSerializer(s.Serializer[Any]):
    promoted = s.BooleanField()
    reason = s.CharField()
    against = s.CharField(help_text="The model that was live.")
    held_out = s.IntegerField()
    deciding = s.IntegerField(help_text="The pairs that were scored, held out or cross-validated.")
    unswayed = s.IntegerField(help_text="Those of them that are blind or imported.")
    scores = ScoresSerializer(allow_null=True)


class VersionSerializer(s.ModelSerializer[Version]):
    name = s.CharField()
    gate = VerdictSerializer(allow_null=True)

    class Meta:
        model = Version
        fields = [
            "id",
            "name",
            "method",
            "added",
            "quick",
            "base",
            "retraining",
            "training_pairs",
            "gate",
            "size",
            "sha256",
            "created",
        ]


class ListedVersionSerializer(VersionSerializer):
    standing = s.SerializerMethodField(help_text="“live”, “was live”, “rolled back” or “never live”.")

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "standing"]

    def get_standing(self, version: Version) -> str:
        return standing(version)


class PromotionSerializer(s.ModelSerializer[Promotion]):
    name = s.CharField(help_text="The model that went live.")
    user = s.CharField(allow_null=True, help_text="Who chose it.")
    pruned = s.BooleanField(help_text="Its version has been deleted since.")

    class Meta:
        model = Promotion
        fields = ["id", "name", "version", "pruned", "cause", "user", "created", "rolled_back"]


class RollBackSerializer(s.Serializer[Any]):
    to = s.CharField(required=False, help_text="The model that you expect to return to. Any other is a 409.")


class StepBackSerializer(s.Serializer[Any]):
    to = s.CharField(help_text="The `roll_back_to` that you saw. The answer is 409 if it is no longer that.")


class SpellSerializer(s.Serializer[Any]):
    last = s.IntegerField(help_text="How many suggested pairs had been submitted by its end.")
    pairs = s.IntegerField()
    per_pair = s.FloatField(help_text="Links changed, added or removed.")
    until = s.DateTimeField()


class ModelChangeSerializer(s.Serializer[Any]):
    name = s.CharField(help_text="The model that went live.")
    cause = s.ChoiceField(Cause.choices)
    created = s.DateTimeField()
    pairs = s.IntegerField(help_text="How many suggested pairs had been submitted by then.")


class CorrectionsSerializer(s.Serializer[Any]):
    spells = SpellSerializer(many=True)
    changes = ModelChangeSerializer(many=True)


class LiveModelSerializer(s.Serializer[Any]):
    name = s.CharField()
    version = VersionSerializer(allow_null=True, help_text="Null for a shipped model.")


class LearningSerializer(s.Serializer[Any]):
    live = LiveModelSerializer()
    roll_back_to = s.CharField(allow_null=True, help_text="The model that Roll back would put live.")
    gold = s.IntegerField()
    new_gold = s.IntegerField(help_text="Made or changed since the last run that ended well.")


class CurveSerializer(s.Serializer[Any]):
    stage = s.CharField()
    points = s.ListField(child=s.ListField(child=s.FloatField()), help_text="[share of the stage done, mean loss]")


class RetrainingSerializer(s.ModelSerializer[Retraining]):
    job = JobSerializer()
    losses = CurveSerializer(many=True)
    version = VersionSerializer(allow_null=True)

    class Meta:
        model = Retraining
        fields = ["id", "job", "scheduled", "gold_count", "losses", "version"]


class SnapshotSerializer(s.Serializer[Any]):
    training = s.ListField(child=s.IntegerField(), default=list, help_text="Ids of gold, which never changes.")
    held_out = s.ListField(child=s.IntegerField(), default=list)
    deciding = s.ListField(child=s.IntegerField(), default=list)


class RetrainingDetailSerializer(RetrainingSerializer):
    snapshot = SnapshotSerializer()

    class Meta(RetrainingSerializer.Meta):
        fields = [*RetrainingSerializer.Meta.fields, "snapshot"]


class FindingSerializer(s.ModelSerializer[Finding]):
    pair = s.IntegerField(source="gold.pair_id")
    other_pair = s.IntegerField(source="other_gold.pair_id", allow_null=True, help_text="One with the other label.")
    doubt = s.ChoiceField(Doubt.choices, source="kind")
    dismissed_by = s.CharField(allow_null=True)

    class Meta:
        model = Finding
        fields = ["id", "pair", "doubt", "text1", "text2", "gold_label", "other_label", "other_pair", "strength"]
        fields += ["dismissed", "dismissed_by", "dismissed_at"]


class FindingFilterSerializer(s.Serializer[Any]):
    dismissed = s.BooleanField(default=False, help_text="List the dismissed findings in place of the open ones.")


class AuditSerializer(s.Serializer[Any]):
    job = JobSerializer(allow_null=True, help_text="The latest audit; null if there has been none.")
