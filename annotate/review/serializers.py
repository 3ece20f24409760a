"""The shapes of the review API. Answers are built by `payloads`, and described here for the schema."""

from typing import Any

from rest_framework import serializers as s

from annotate.projects.schemes import SchemeSerializer
from annotate.review.models import Annotation
from annotate.suggestions.serializers import (
    AlignmentSerializer,
    SuggestionSerializer,
)
from ists.pairs import MAX_TOKENS

MAX_SECONDS = 3600
MAX_HELD = 50
MAX_ID = 2**62
_WITHDRAWN = "excluded or replaced, if a manager has taken the pair out. Your work is kept."
_MADE_UNDER = "The version of the guidelines that the work was made under, if that is known."


class NextSerializer(s.Serializer[Any]):
    besides = s.ListField(
        child=s.IntegerField(), max_length=MAX_HELD, default=list, help_text="Annotations that you already have."
    )
    unsuggested = s.BooleanField(default=False, help_text="Take a pair even if its suggestion is not ready.")
    ahead = s.BooleanField(
        default=False, help_text="You will show it later. Until you call `show`, its suggestion can be renewed."
    )


class SaveSerializer(AlignmentSerializer):
    base = s.IntegerField(min_value=0, help_text="The number of the revision that this one builds on; 0 at first.")
    submit = s.BooleanField(
        default=False, help_text="Finish. Every link needs its label. Under `semeval`, chunks in no link become NOALI."
    )
    seconds = s.IntegerField(min_value=0, max_value=MAX_SECONDS, default=0, help_text="Active time since `base`.")
    suggestion = s.IntegerField(
        min_value=0, max_value=MAX_ID, allow_null=True, default=None, help_text="The id of the one that was shown."
    )
    guidelines = s.IntegerField(
        min_value=1, allow_null=True, default=None, help_text="The version that you followed; by default the newest."
    )
    next = NextSerializer(required=False, help_text="Also fetch from the queue, which saves a request.")


class BaseSerializer(s.Serializer[Any]):
    base = s.CharField(max_length=50, help_text="The pair's `version` when you read it.")


class AdjudicateSerializer(BaseSerializer, AlignmentSerializer):
    pass


class RestoreSerializer(BaseSerializer):
    gold = s.IntegerField(min_value=0, max_value=MAX_ID, help_text="The id of one of the pair's `earlier_golds`.")


class GoldDraftSerializer(AdjudicateSerializer):
    decided = s.ListField(
        child=s.IntegerField(min_value=0, max_value=2 * MAX_TOKENS),
        max_length=2 * MAX_TOKENS,
        allow_null=True,
        default=None,
        help_text="The differences between the annotations that you have decided, by number from 0.",
    )


class PlannedSerializer(s.Serializer[Any]):
    planned = s.IntegerField(min_value=1, max_value=10, help_text="How many annotations its gold waits for.")


class SendBackSerializer(s.Serializer[Any]):
    text = s.CharField(max_length=5000)
    drop_gold = s.BooleanField(default=False, help_text="Also drop gold that a person settled.")


class RemedySerializer(s.Serializer[Any]):
    remedy = s.ChoiceField(
        ["offer", "settle"],
        help_text="offer: back into the queue, also for those who skipped it. settle: make do with its work.",
    )
    pairs = s.ListField(
        child=s.IntegerField(min_value=0, max_value=MAX_ID),
        max_length=1000,
        required=False,
        help_text="Their ids. Leave it out for all stuck pairs.",
    )


class FreedSerializer(s.Serializer[Any]):
    freed = s.IntegerField()


class StuckSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    key = s.CharField(help_text="Its id in files.")
    text1 = s.CharField()
    text2 = s.CharField()
    planned = s.IntegerField()
    reason = s.CharField()
    submitted = s.ListField(child=s.CharField())
    skipped = s.ListField(child=s.CharField())
    awaited = s.ListField(child=s.CharField(), help_text="Those who have yet to submit it again.")
    assigned = s.ListField(child=s.CharField(), help_text="The only people who may take it; empty for everyone.")


class FlagSerializer(s.Serializer[Any]):
    flagged = s.BooleanField()


class ExcludeSerializer(s.Serializer[Any]):
    excluded = s.BooleanField()


class CommentSerializer(s.Serializer[Any]):
    author = s.CharField(read_only=True)
    text = s.CharField(max_length=5000)
    occasion = s.CharField(read_only=True, help_text="comment, skip (it is the reason) or sent_back")
    created = s.DateTimeField(read_only=True)


class SkipSerializer(s.Serializer[Any]):
    reason = s.CharField(max_length=5000, allow_blank=True, default="", help_text="It goes into the thread.")


class SeenSerializer(s.Serializer[Any]):
    seen = s.IntegerField(
        min_value=0, required=False, write_only=True, help_text="How many comments you had. A newer one is left open."
    )


class ThreadSerializer(SeenSerializer):
    resolved = s.BooleanField()
    resolved_by = s.CharField(read_only=True, allow_null=True)
    flagged = s.BooleanField(read_only=True)
    comments = CommentSerializer(many=True, read_only=True)


class ColumnSerializer(s.Serializer[Any]):
    name = s.CharField()
    text = s.CharField()


class PairSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    key = s.CharField(help_text="Its id in files.")
    position = s.IntegerField(allow_null=True)
    text1 = s.CharField()
    text2 = s.CharField()
    tokens1 = s.ListField(child=s.CharField())
    tokens2 = s.ListField(child=s.CharField())
    columns = ColumnSerializer(many=True, help_text="The file's other columns that the project shows.")


class PracticeSerializer(s.Serializer[Any]):
    number = s.IntegerField()
    of = s.IntegerField()
    score = s.FloatField(allow_null=True, help_text="Type+Score F1 of the first submission.")
    round_score = s.FloatField(allow_null=True)


class SettledSerializer(AlignmentSerializer):
    origin = s.CharField(help_text="sole, agreed, majority, adjudicated or imported")


class TaskSerializer(AlignmentSerializer):
    """Your annotation of a pair. Until you save, its chunks and links are the suggestion's."""

    id = s.IntegerField()
    project = s.IntegerField()
    kind = s.CharField(help_text="planned, extra or practice")
    status = s.CharField(help_text="draft, submitted, skipped or lapsed")
    revision = s.IntegerField()
    flagged = s.BooleanField()
    blind = s.BooleanField()
    withdrawn = s.CharField(allow_null=True, help_text=_WITHDRAWN)
    scheme = SchemeSerializer()
    guidelines = s.IntegerField(allow_null=True, help_text=_MADE_UNDER)
    current_guidelines = s.IntegerField(help_text="The version that is in force.")
    pair = PairSerializer()
    suggestion = SuggestionSerializer(allow_null=True)
    gold = SettledSerializer(allow_null=True, help_text="Once you have submitted and the pair is settled.")
    practice = PracticeSerializer(allow_null=True)
    comments = CommentSerializer(many=True)


class EmptySerializer(s.Serializer[Any]):
    reason = s.CharField(
        help_text="suggesting (ask again soon), piloting, paused, quota, assigned, archived, skipped or finished"
    )
    skipped = s.IntegerField(help_text="How many of the pairs that you skipped still need someone.")
    first_skipped = s.IntegerField(allow_null=True, help_text="Your annotation of the first of those, to `take-up`.")
    held_by_others = s.IntegerField()
    problem = s.CharField(allow_blank=True, help_text="Why suggestions are not coming, if they are not.")


class QueueSerializer(s.Serializer[Any]):
    annotation = TaskSerializer(allow_null=True)
    empty = EmptySerializer(allow_null=True)


class SavedSerializer(s.Serializer[Any]):
    revision = s.IntegerField()
    status = s.CharField()
    kind = s.CharField()
    withdrawn = s.CharField(allow_null=True, help_text=_WITHDRAWN)
    next = QueueSerializer(allow_null=True)


class RevisionSerializer(AlignmentSerializer):
    number = s.IntegerField()
    submitted = s.BooleanField()
    guidelines = s.IntegerField(allow_null=True, help_text=_MADE_UNDER)
    created = s.DateTimeField()


class GoldSerializer(SettledSerializer):
    id = s.IntegerField()
    adjudicator = s.CharField(allow_null=True)
    created = s.DateTimeField()


class WorkSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    user = s.CharField()
    kind = s.CharField()
    status = s.CharField()
    flagged = s.BooleanField()
    assisted = s.BooleanField()
    condition = s.CharField(help_text="blind, model_chunks or assisted")
    after_gold = s.BooleanField(help_text="It has changed since a person settled the gold.")
    seconds = s.FloatField()
    guidelines = s.IntegerField(allow_null=True, help_text=_MADE_UNDER)
    work = AlignmentSerializer(allow_null=True)
    comments = CommentSerializer(many=True)


class InspectionSerializer(s.Serializer[Any]):
    scheme = SchemeSerializer()
    pair = PairSerializer()
    project = s.IntegerField()
    state = s.CharField()
    planned = s.IntegerField()
    blind = s.BooleanField()
    metadata = s.DictField(help_text="The shown columns as they were imported, and for a manager all of them.")
    hidden_columns = ColumnSerializer(many=True, help_text="For a manager.")
    current_guidelines = s.IntegerField(help_text="The version that is in force.")
    replaces = s.IntegerField(allow_null=True)
    replaced_by = s.IntegerField(allow_null=True)
    version = s.CharField()
    blank = AlignmentSerializer(help_text="The chunks to start from where there is no work.")
    revised = s.BooleanField(help_text="Work that differs from its gold came in after a person had settled it.")
    gold = GoldSerializer(allow_null=True)
    earlier_golds = GoldSerializer(many=True, help_text="The newest first.")
    draft = GoldDraftSerializer(allow_null=True, help_text="Your own edits that are not gold yet.")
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


class HistoryFilter(s.Serializer[Any]):
    before = s.IntegerField(required=False, min_value=0, max_value=MAX_ID, help_text="An annotation's id.")
    differing = s.BooleanField(required=False, help_text="Only work that differs from settled gold.")


class DisputesFilter(s.Serializer[Any]):
    revised = s.BooleanField(default=False, help_text="The pairs with work that came in after their gold, instead.")


class DisputesSerializer(s.Serializer[Any]):
    count = s.IntegerField()
    pairs = s.ListField(child=s.IntegerField(), help_text="The ids of the first 200.")
