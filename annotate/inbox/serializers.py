"""The inbox in the API, and the parameters of its page."""

from typing import Any

from rest_framework import serializers as s

from annotate.inbox.boxes import Box
from annotate.review.serializers import MAX_ID, CommentSerializer, SeenSerializer


class InboxFilter(s.Serializer[Any]):
    box = s.ChoiceField(Box.choices, default=Box.WAITING.value)
    project = s.IntegerField(min_value=0, max_value=MAX_ID, required=False, help_text="Only this project's.")


class AnswerSerializer(SeenSerializer):
    """The form under a thread."""

    do = s.ChoiceField(["reply", "resolve", "reopen", "read", "take-up"])
    text = s.CharField(max_length=5000, allow_blank=True, default="")


class InboxCountSerializer(s.Serializer[Any]):
    count = s.IntegerField()


class InboxItemSerializer(s.Serializer[Any]):
    annotation = s.IntegerField()
    project = s.IntegerField()
    pair = s.IntegerField()
    key = s.CharField(help_text="The pair's id in files.")
    text1 = s.CharField()
    text2 = s.CharField()
    user = s.CharField(help_text="Whose annotation it is.")
    matters = s.ListField(child=s.CharField(), help_text="Any of question, flag, skip, reply and sent_back.")
    resolved_by = s.CharField(allow_null=True)
    updated = s.DateTimeField()
    comments = CommentSerializer(many=True)
