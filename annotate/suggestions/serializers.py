"""Links and suggestions in the API."""

from typing import Any

from rest_framework import serializers as s

from ists.pairs import MAX_LINKS, MAX_TOKENS
from ists.scheme_rules import MAX_NAME, MODIFIER_KEYS

MAX_TEXT = 10_000
MAX_ON_DEMAND = 200


def indices(**options: Any) -> s.ListField:
    return s.ListField(child=s.IntegerField(min_value=0, max_value=MAX_TOKENS), max_length=MAX_TOKENS, **options)


class ScoreField(s.FloatField):
    def to_internal_value(self, data: Any) -> float:
        score = super().to_internal_value(data)
        return int(score) if score.is_integer() else score


class LinkSerializer(s.Serializer[Any]):
    # A field named `source` hides only the attribute of that name, which serializers set on themselves.
    source = indices(help_text="Token indices in sentence 1; empty for no counterpart.")  # type: ignore[assignment]
    target = indices(help_text="Token indices in sentence 2; empty for no counterpart.")
    type = s.CharField(
        max_length=MAX_NAME, allow_blank=True, help_text="A label of the scheme; empty while it is left to choose."
    )
    score = ScoreField(min_value=0, max_value=5, allow_null=True, required=False)
    modifiers = s.ListField(child=s.CharField(max_length=MAX_NAME), max_length=len(MODIFIER_KEYS), required=False)


class ChunksSerializer(s.Serializer[Any]):
    chunks1 = indices(help_text="The index of each chunk's first token.")
    chunks2 = indices()


class AlignmentSerializer(ChunksSerializer):
    links = s.ListField(child=LinkSerializer(), max_length=MAX_LINKS)


class EvidenceSerializer(s.Serializer[Any]):
    rule = s.CharField()
    text = s.CharField()
    source = s.CharField(allow_blank=True)  # type: ignore[assignment]
    edges = s.ListField(
        child=s.ListField(child=s.CharField()), required=False, help_text="Each is start, relation, end."
    )
    own = s.BooleanField(required=False, help_text="The edges are the project's own.")
    implies = s.CharField(required=False, allow_blank=True, help_text="The type that they imply.")
    effect = s.CharField(required=False, allow_blank=True, help_text="decided, weighed, agrees or overruled")


class AlternativeSerializer(s.Serializer[Any]):
    type = s.CharField()
    score = s.IntegerField(allow_null=True)
    probability = s.FloatField()


class SuggestedLinkSerializer(LinkSerializer):
    confidence = s.FloatField(allow_null=True, help_text="Null where a file gave the suggestion.")
    alternatives = AlternativeSerializer(many=True)
    evidence = EvidenceSerializer(many=True)


class SuggestionSerializer(ChunksSerializer):
    id = s.IntegerField()
    model = s.CharField()
    links = SuggestedLinkSerializer(many=True)


class TextsSerializer(s.Serializer[Any]):
    text1 = s.CharField(max_length=MAX_TEXT)
    text2 = s.CharField(max_length=MAX_TEXT)


class AlignSerializer(s.Serializer[Any]):
    pairs = s.ListField(child=TextsSerializer(), min_length=1, max_length=MAX_ON_DEMAND)
