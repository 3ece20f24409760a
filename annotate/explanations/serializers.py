"""Explanations in the API."""

from typing import Any

from rest_framework import serializers as s

from annotate.jobs.serializers import JobSerializer
from annotate.suggestions.serializers import ChunksSerializer, SuggestedLinkSerializer, TextsSerializer, indices


class ShareSerializer(s.Serializer[Any]):
    source = indices()  # type: ignore[assignment]
    target = indices()
    words1 = s.CharField(allow_blank=True)
    words2 = s.CharField(allow_blank=True)
    sentence = s.CharField(help_text="What it says, in plain words.")
    share = s.FloatField(help_text="What it adds to the score. All the shares add up to that.")
    lost = s.FloatField(help_text="What it costs. All of these add up to what the score lacks of 5.")


class ExplainedLinkSerializer(SuggestedLinkSerializer, ShareSerializer):
    reasons = s.ListField(child=s.CharField(), help_text="The evidence, in plain words.")


class ExplanationSerializer(TextsSerializer, ChunksSerializer):
    tokens1 = s.ListField(child=s.CharField())
    tokens2 = s.ListField(child=s.CharField())
    links = ExplainedLinkSerializer(many=True)
    rest = ShareSerializer(many=True, help_text="The words that are in no link.")
    summary = s.ListField(child=s.CharField(), help_text="A few plain sentences.")
    score = s.FloatField(min_value=0, max_value=5)
    model = s.CharField()
    notes = s.ListField(child=s.CharField(), help_text="What the model would use and the graph lacks.")


class ExplanationJobSerializer(JobSerializer):
    result = ExplanationSerializer(allow_null=True, help_text="Null until the job is done.")
