"""Guidelines in the API, and the parameters of their pages."""

from typing import Any

from rest_framework import serializers as s

from annotate.guidelines.editions import MAX_VERSIONS
from annotate.guidelines.models import Edition
from annotate.projects.models import Project

MAX_TEXT: int = Project._meta.get_field("guidelines").max_length or 0
MAX_NOTE: int = Edition._meta.get_field("note").max_length or 0


def _version(help_text: str, **options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=MAX_VERSIONS, help_text=help_text, **options)


class GuidelinesFilter(s.Serializer[Any]):
    version = _version("By default the newest.", required=False)
    since = _version("The version to compare it with. By default the last that you have read.", required=False)


class GuidelinesDraftSerializer(s.Serializer[Any]):
    text = s.CharField(
        max_length=MAX_TEXT,
        allow_blank=True,
        help_text="Markdown, in which a line `[[pair ID]]` draws a gold pair. Empty for the standard text.",
    )


class NewEditionSerializer(GuidelinesDraftSerializer):
    note = s.CharField(max_length=MAX_NOTE, allow_blank=True, default="", help_text="What changed, and why.")
    base = _version("The version that you began from. A clash gets a 409.", required=False)


class GuidelinesReadSerializer(s.Serializer[Any]):
    version = _version("The one whose changes you have seen.")


class GuidelinesPreviewSerializer(s.Serializer[Any]):
    html = s.CharField()


class EditionSerializer(s.Serializer[Any]):
    version = s.IntegerField(source="number")
    note = s.CharField()
    author = s.CharField(allow_null=True)
    created = s.DateTimeField()


class GuidelinesSerializer(EditionSerializer):
    text = s.CharField(help_text="Markdown: the project's own, or the standard text.")
    html = s.CharField()
    examples = s.ListField(child=s.CharField(), help_text="The ids, as in files, of the pairs that it draws.")
    since = s.IntegerField(allow_null=True, help_text="The version that `changes` begins from.")
    changes = s.CharField(allow_null=True, help_text="HTML.")
