"""Comparisons in the API, and the parameters that the page shares with it."""

import math
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from annotate.jobs.serializers import JobSerializer
from annotate.systems.comparison import Compared, Comparison
from annotate.systems.tables import TABLES
from ists.intervals import Estimate
from ists.result_tables import WRITERS
from ists.scoresheet import headings


def _key(help_text: str = "") -> s.CharField:
    return s.CharField(max_length=80, required=False, help_text=help_text)


class ChoiceSerializer(s.Serializer[Any]):
    system = s.ListField(child=_key(), required=False, help_text="The systems' keys. The default is all scored ones.")
    batch = s.IntegerField(required=False, min_value=1, help_text="A batch's number.")
    without_trained = s.BooleanField(default=False, help_text="Leave out gold that any of them was trained on.")
    without_shown = s.BooleanField(default=False, help_text="Leave out gold that any of them was shown for.")
    count_lacking = s.BooleanField(
        default=False, help_text="Count a pair that a system lacks as missed. Otherwise it is left out for all."
    )
    first = _key("The first system of the paired test. The default is the best.")
    second = _key("The second. The default is the best of the rest.")
    confusion = _key("The system of the confusion matrix. The default is the best.")


class CellQuerySerializer(s.Serializer[Any]):
    row = s.IntegerField(default=0, min_value=0, help_text="Gold's label, by its place in `confusion.labels`.")
    column = s.IntegerField(default=0, min_value=0, help_text="The system's label, likewise.")


class TableQuerySerializer(s.Serializer[Any]):
    table = s.ChoiceField(TABLES, default=TABLES[0])
    file_format = s.ChoiceField(list(WRITERS), default="csv")


class ScoringRequestSerializer(s.Serializer[Any]):
    systems = s.ListField(
        child=s.CharField(max_length=80),
        required=False,
        help_text="Their keys. The default is every system but older versions, and all that were scored before.",
    )


class SystemKeySerializer(s.Serializer[Any]):
    system = s.CharField(max_length=80)


class SystemStandingSerializer(s.Serializer[Any]):
    key = s.CharField(source="entrant.key")
    name = s.CharField(source="entrant.name")
    kind = s.CharField(source="entrant.kind", help_text="shipped, retrained, added or imported.")
    gold_chunks = s.BooleanField(source="entrant.gold_chunks")
    training_known = s.BooleanField(source="entrant.training_known")
    scored = s.DateTimeField(allow_null=True, help_text="Null if it has no results that can be read.")
    outdated = s.CharField(allow_blank=True, help_text="Why scoring it again could give other figures.")
    problem = s.CharField(allow_blank=True, help_text="Why its model could not be run.")


class SystemEstimateSerializer(s.Serializer[Estimate]):
    value = s.FloatField(allow_null=True)
    low = s.FloatField(allow_null=True, help_text="The ends of its 95% bootstrap interval.")
    high = s.FloatField(allow_null=True)

    def to_representation(self, instance: Estimate) -> dict[str, float | None]:
        return {name: None if math.isnan(part) else part for name, part in instance._asdict().items()}


class LabelFiguresSerializer(s.Serializer[Any]):
    gold_links = s.IntegerField()
    system_links = s.IntegerField()
    precision = s.FloatField()
    recall = s.FloatField()
    f1 = SystemEstimateSerializer()


class ComparedSystemSerializer(s.Serializer[Any]):
    key = s.CharField(source="entrant.key")
    name = s.CharField(source="entrant.name")
    marked = s.DictField(child=s.IntegerField(), help_text="The pairs that it was trained on, was shown for or lacks.")
    figures = s.DictField(child=SystemEstimateSerializer())
    labels = s.SerializerMethodField()

    @extend_schema_field(s.DictField(child=LabelFiguresSerializer()))
    def get_labels(self, system: Compared) -> dict[str, Any]:
        return {each.label: LabelFiguresSerializer(each).data for each in system.labels}


class GapSerializer(s.Serializer[Any]):
    difference = SystemEstimateSerializer(help_text="The first system's figure less the second's.")
    p = s.FloatField(help_text="Two-sided, by approximate randomisation.")


class PairedTestSerializer(s.Serializer[Any]):
    first = s.CharField(source="first.key")
    second = s.CharField(source="second.key")
    figures = s.DictField(source="gaps", child=GapSerializer())


class BatchFiguresSerializer(s.Serializer[Any]):
    number = s.IntegerField(source="batch.number")
    name = s.CharField(source="batch.name")
    pairs = s.IntegerField()
    figures = s.ListField(child=s.DictField(child=s.FloatField()), help_text="In the order of `compared`.")


class SystemConfusionSerializer(s.Serializer[Any]):
    system = s.CharField()
    labels = s.ListField(child=s.CharField(), help_text="The scheme's, then “no label” and “no link”.")
    links = s.ListField(child=s.ListField(child=s.IntegerField()), help_text="A row for each of gold's labels.")


class ComparedPairsSerializer(s.Serializer[Any]):
    gold = s.IntegerField()
    withheld = s.IntegerField(help_text="You are still annotating them.")
    unscored = s.IntegerField(help_text="Their gold is newer than some system's scoring.")
    left_out = s.DictField(child=s.IntegerField(), help_text="By cause: lacking, trained and shown.")
    compared = s.IntegerField()


class SystemsSerializer(s.Serializer[Any]):
    systems = s.SerializerMethodField()
    job = s.SerializerMethodField()
    pairs = ComparedPairsSerializer(source="counts")
    notes = s.ListField(child=s.CharField())
    warnings = s.ListField(child=s.CharField())
    compared = ComparedSystemSerializer(source="ranked", many=True, help_text="The best first.")
    test = PairedTestSerializer(allow_null=True)
    batches = BatchFiguresSerializer(source="by_batch", many=True)
    confusion = s.SerializerMethodField()

    @extend_schema_field(SystemStandingSerializer(many=True))
    def get_systems(self, comparison: Comparison) -> Any:
        return SystemStandingSerializer(comparison.standings.values(), many=True).data

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_job(self, comparison: Comparison) -> Any:
        return self.context["job"] and JobSerializer(self.context["job"]).data

    @extend_schema_field(SystemConfusionSerializer(allow_null=True))
    def get_confusion(self, comparison: Comparison) -> Any:
        if (system := comparison.confused) is None:
            return None
        links = system.results.sheet.confusion().tolist()
        return {"system": system.entrant.key, "labels": headings(comparison.project.scheme), "links": links}


class ScoredLinkSerializer(s.Serializer[Any]):
    source = s.ListField(child=s.IntegerField())  # type: ignore[assignment]
    target = s.ListField(child=s.IntegerField())
    type = s.CharField(allow_blank=True)
    score = s.FloatField(allow_null=True)
    modifiers = s.ListField(child=s.CharField())


class MatchSerializer(s.Serializer[Any]):
    gold = ScoredLinkSerializer(allow_null=True)
    system = ScoredLinkSerializer(allow_null=True)


class ConfusedPairSerializer(s.Serializer[Any]):
    id = s.IntegerField(source="pair.pk")
    key = s.CharField(source="pair.key")
    tokens1 = s.ListField(source="gold.tokens1", child=s.CharField())
    tokens2 = s.ListField(source="gold.tokens2", child=s.CharField())
    gold = ScoredLinkSerializer(source="gold.links", many=True)
    system = ScoredLinkSerializer(source="said.links", many=True, allow_null=True, help_text="Null if it lacks it.")
    matches = MatchSerializer(many=True, help_text="The links that are in the cell.")
    trained = s.BooleanField()
    shown = s.BooleanField()
