"""The shapes of rounds, bulk actions and the breakdown of agreement in the API."""

from typing import Any

from rest_framework import serializers as s

from annotate.jobs.serializers import JobSerializer
from annotate.quality import bulk
from annotate.quality.assigning import MOST_PAIRS, Pilot
from annotate.quality.models import Action
from annotate.review.filters import FilterSerializer
from annotate.review.serializers import MAX_ID

MOST_PEOPLE = 200
_LARGEST = 2**31 - 1
_PROJECTS = "For `assign`. The default is the project's."


def _numbers(**options: Any) -> s.ListField:
    return s.ListField(
        child=s.IntegerField(min_value=1, max_value=_LARGEST), max_length=10_000, required=False, **options
    )


def _quotas(**options: Any) -> s.DictField:
    return s.DictField(child=s.IntegerField(min_value=0, max_value=_LARGEST, allow_null=True), **options)


class KnownFilters(FilterSerializer):
    """A misspelt filter would let every pair through, and have the action done to them all."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise s.ValidationError({min(unknown): ["There is no such filter."]})
        return super().to_internal_value(data)


class BulkSerializer(s.Serializer[Any]):
    action = s.ChoiceField(list(bulk.DEEDS))
    filters = KnownFilters(default=dict, help_text="The pair browser's. Without any, every pair is chosen.")
    pairs = s.ListField(
        child=s.IntegerField(min_value=0, max_value=MAX_ID),
        max_length=1000,
        required=False,
        help_text="Only the pairs with these ids.",
    )
    people = s.ListField(
        child=s.CharField(max_length=150),
        max_length=MOST_PEOPLE,
        default=list,
        help_text="Usernames, for `assign`, `opinion` and `pilot`. Without any, the first two are for every member.",
    )
    quotas = _quotas(default=dict, help_text="For `assign`: the most pairs that each gets, by username.")
    overlap_percent = s.IntegerField(min_value=0, max_value=100, required=False, help_text=_PROJECTS)
    overlap_people = s.IntegerField(min_value=2, max_value=10, required=False, help_text=_PROJECTS)
    blind_percent = s.IntegerField(min_value=0, max_value=100, required=False, help_text=_PROJECTS)
    size = s.IntegerField(min_value=1, max_value=Pilot.at_once, default=50, help_text="For `pilot`: how many pairs.")
    hold = s.BooleanField(default=True, help_text="For `pilot`: hand out no other pairs until `piloting` is cleared.")
    expected = s.IntegerField(
        min_value=0,
        max_value=MOST_PAIRS * 1000,
        required=False,
        help_text="The forecast's `pairs`. If the action would now change more, it gets a 409.",
    )


class ForecastSerializer(s.Serializer[Any]):
    pairs = s.IntegerField(help_text="The most pairs that it would change.")
    sentences = s.ListField(child=s.CharField())


class ActionSerializer(s.ModelSerializer[Action]):
    user = s.CharField()
    summary = s.SerializerMethodField()
    job = JobSerializer(allow_null=True, help_text="If it, or undoing it, was too large to do at once.")

    class Meta:
        model = Action
        fields = ["id", "kind", "scope", "summary", "user", "changed", "assignment", "job", "created", "undone"]

    def get_summary(self, action: Action) -> str:
        return bulk.summary(action)


class PartSerializer(s.Serializer[Any]):
    username = s.CharField()
    quota = s.IntegerField(allow_null=True)
    submitted = s.IntegerField()


class AssignmentSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    name = s.CharField()
    pilot = s.IntegerField(allow_null=True, help_text="Its number, if it is a pilot.")
    overlap_percent = s.IntegerField()
    overlap_people = s.IntegerField()
    blind_percent = s.IntegerField()
    pairs = s.IntegerField()
    open = s.IntegerField()
    people = PartSerializer(many=True, help_text="Empty where it is for every member.")


class RoundSerializer(s.Serializer[Any]):
    number = s.IntegerField()
    name = s.CharField()
    paused = s.BooleanField()
    pairs = s.IntegerField()
    open = s.IntegerField()
    assignments = s.ListField(child=s.IntegerField(), source="assignment_ids", help_text="Those that have pairs of it.")
    unassigned = s.IntegerField(help_text="Its open pairs that are in none, and go by the project's settings.")


class RoundsSerializer(s.Serializer[Any]):
    piloting = s.BooleanField(help_text="The queue hands out only the pairs of pilots.")
    ordered = s.BooleanField(help_text="Batches have been put in order. Otherwise they are served as one.")
    batches = RoundSerializer(many=True, help_text="In the queue's order.")
    assignments = AssignmentSerializer(many=True)


class RoundsChangeSerializer(s.Serializer[Any]):
    order = _numbers(help_text="Batches' numbers, first to last. Those left out come last, and are served as one.")
    pause = _numbers()
    resume = _numbers()
    piloting = s.BooleanField(required=False, allow_null=True)


class QuotasSerializer(s.Serializer[Any]):
    quotas = _quotas(help_text="By username. Null lifts a quota, and those left out stay.")


class BreakdownFilter(s.Serializer[Any]):
    batch = s.IntegerField(
        min_value=1, required=False, allow_null=True, help_text="Labels and couples of this batch, less its pilots."
    )
    pilot = s.IntegerField(min_value=1, required=False, allow_null=True, help_text="Or of the pilot with this number.")


class EstimateSerializer(s.Serializer[Any]):
    value = s.FloatField()
    low = s.FloatField(allow_null=True, help_text="Of the 95% bootstrap interval. Null with fewer than five pairs.")
    high = s.FloatField(allow_null=True)


class BatchAgreementSerializer(s.Serializer[Any]):
    name = s.CharField()
    batch = s.IntegerField(allow_null=True)
    pilot = s.IntegerField(allow_null=True)
    pairs = s.IntegerField()
    f1 = s.DictField(
        child=EstimateSerializer(allow_null=True), help_text="The scheme's figures, named as on the dashboard."
    )
    type_alpha = EstimateSerializer(allow_null=True)
    change = EstimateSerializer(allow_null=True, help_text="Its `type_score` less that of the row before.")


class LabelAgreementSerializer(s.Serializer[Any]):
    label = s.CharField()  # type: ignore[assignment]
    links = s.IntegerField(help_text="Made by two or more people, and given this label by at least one.")
    agreement = EstimateSerializer(help_text="Where one person gave the label, how often another did too.")


class CoupleAgreementSerializer(s.Serializer[Any]):
    first = s.CharField()
    second = s.CharField()
    pairs = s.IntegerField()
    f1 = s.DictField(child=EstimateSerializer(allow_null=True))


class BreakdownSerializer(s.Serializer[Any]):
    condition = s.CharField(help_text="blind, model_chunks or assisted")
    batches = BatchAgreementSerializer(many=True)
    labels = LabelAgreementSerializer(many=True)
    couples = CoupleAgreementSerializer(many=True)
