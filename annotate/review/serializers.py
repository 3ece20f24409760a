"""The shapes of the review API. Answers are built by `presenting`, and described here for the schema."""

from typing import Any

from rest_framework import serializers
from rest_framework import serializers as s

from annotate.review.models import Annotation
from annotate.suggestions.serializers import (
    AlignmentSerializer,
    SuggestionSerializer,
)

MAX_SECONDS = 3600
MAX_HELD = 50


class NextSerializer(s.Serializer[Any]):
    besides = s.ListField(
        child=s.IntegerField(), max_length=MAX_HELD, default=list, help_text="Annotations that you already have."
    )
    unsuggested = s.BooleanField(default=False, help_text="Take a pair even if its suggestion is not ready.")


class SaveSerializer(AlignmentSerializer):
    base = s.IntegerField(min_value=0, help_text="The number of the revision that this one builds on; 0 at first.")
    submit = s.BooleanField(default=False, help_text="Finish. Chunks in no link become NOALI.")
    seconds = s.IntegerField(min_value=0, max_value=MAX_SECONDS, default=0, help_text="Active time since `base`.")
    next = NextSerializer(required=False, help_text="Also fetch from the queue, which saves a request.")


class AdjudicateSerializer(AlignmentSerializer):
    base = s.CharField(max_length=50, help_text="The pair's `version` when you read it.")


class FlagSerializer(s.Serializer[Any]):
    flagged = s.BooleanField()


class ExcludeSerializer(s.Serializer[Any]):
    excluded = s.BooleanField()


class CommentSerializer(s.Serializer[Any]):
    author = s.CharField(read_only=True)
    text = s.CharField(max_length=5000)
    created = s.DateTimeField(read_only=True)


class PairSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    key = s.CharField(help_text="Its id in files.")
    position = s.IntegerField(allow_null=True)
    text1 = s.CharField()
    text2 = s.CharField()
    tokens1 = s.ListField(child=s.CharField())
    tokens2 = s.ListField(child=s.CharField())


class PracticeSerializer(s.Serializer[Any]):
    number = s.IntegerField()
    of = s.IntegerField()
    score = s.FloatField(allow_null=True, help_text="Type+Score F1 of the first submission.")
    round_score = s.FloatField(allow_null=True)


class SettledSerializer(AlignmentSerializer):
    origin = s.CharField(help_text="sole, agreed, adjudicated or imported")


class TaskSerializer(AlignmentSerializer):
    """Your annotation of a pair. Until you save, its chunks and links are the suggestion's."""

    id = s.IntegerField()
    project = s.IntegerField()
    kind = s.CharField(help_text="planned, extra or practice")
    status = s.CharField(help_text="draft, submitted, skipped or lapsed")
    revision = s.IntegerField()
    flagged = s.BooleanField()
    blind = s.BooleanField()
    pair = PairSerializer()
    suggestion = SuggestionSerializer(allow_null=True)
    gold = SettledSerializer(allow_null=True, help_text="Once you have submitted and the pair is settled.")
    practice = PracticeSerializer(allow_null=True)
    comments = CommentSerializer(many=True)


class EmptySerializer(s.Serializer[Any]):
    reason = s.CharField(help_text="suggesting (ask again soon) or finished")
    held_by_others = s.IntegerField()
    problem = s.CharField(allow_blank=True, help_text="Why suggestions are not coming, if they are not.")


class QueueSerializer(s.Serializer[Any]):
    annotation = TaskSerializer(allow_null=True)
    empty = EmptySerializer(allow_null=True)


class SavedSerializer(s.Serializer[Any]):
    revision = s.IntegerField()
    status = s.CharField()
    kind = s.CharField()
    next = QueueSerializer(allow_null=True)


class RevisionSerializer(AlignmentSerializer):
    number = s.IntegerField()
    submitted = s.BooleanField()
    created = s.DateTimeField()


class GoldSerializer(SettledSerializer):
    adjudicator = s.CharField(allow_null=True)


class WorkSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    user = s.CharField()
    kind = s.CharField()
    status = s.CharField()
    flagged = s.BooleanField()
    assisted = s.BooleanField()
    seconds = s.FloatField()
    work = AlignmentSerializer(allow_null=True)
    comments = CommentSerializer(many=True)


class InspectionSerializer(s.Serializer[Any]):
    pair = PairSerializer()
    project = s.IntegerField()
    state = s.CharField()
    planned = s.IntegerField()
    blind = s.BooleanField()
    metadata = s.DictField()
    replaces = s.IntegerField(allow_null=True)
    replaced_by = s.IntegerField(allow_null=True)
    version = s.CharField()
    blank = AlignmentSerializer(help_text="The chunks to start from where there is no work.")
    gold = GoldSerializer(allow_null=True)
    annotations = WorkSerializer(many=True)


class HistorySerializer(s.ModelSerializer[Annotation]):
    key = s.CharField(source="pair.key")
    text1 = s.CharField(source="pair.text1")
    text2 = s.CharField(source="pair.text2")
    kind = s.CharField()
    status = s.CharField()
    differs_from_gold = s.BooleanField()

    class Meta:
        model = Annotation
        fields = ["id", "key", "text1", "text2", "kind", "status", "flagged", "differs_from_gold"]


class HistoryFilter(serializers.Serializer[Any]):
    before = serializers.IntegerField(required=False, min_value=0, max_value=2**62, help_text="An annotation's id.")
    differing = serializers.BooleanField(required=False, help_text="Only work that differs from settled gold.")


class DisputesSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    pairs = serializers.ListField(child=serializers.IntegerField(), help_text="The ids of the first 200.")
