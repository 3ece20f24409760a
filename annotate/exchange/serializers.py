"""What pages and the API are told about an import or export, and what the API answers."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers as s

from annotate.exchange.rows import Links
from annotate.exchange.uploads import MAX_FILES
from ists.columns import Columns
from ists.writing import Format


def _column(help_text: str) -> s.CharField:
    return s.CharField(required=False, allow_blank=True, trim_whitespace=False, max_length=1000, help_text=help_text)


class ColumnsSerializer(s.Serializer[Any]):
    sentence1 = _column("A table's column, by name or by number from 1. Left out, the usual names are looked for.")
    sentence2 = _column("As `sentence1`.")
    id = _column("The column of ids; empty to number the pairs.")
    no_header = s.BooleanField(required=False, help_text="The table's first row is a pair.")
    count_from = s.IntegerField(
        min_value=0,
        max_value=1,
        required=False,
        allow_null=True,
        help_text="The number of the first word in a Pharaoh file.",
    )


def columns_of(data: Mapping[str, Any]) -> Columns:
    first, second = data.get("sentence1") or None, data.get("sentence2") or None
    return Columns(first, second, data.get("id"), header=not data.get("no_header"))


class ImportSerializer(ColumnsSerializer):
    gold = s.BooleanField(default=False, help_text="Take the files' links as finished gold.")
    suggestions = s.CharField(
        default="",
        allow_blank=True,
        max_length=80,
        help_text="Take them as the suggestions of a system with this name.",
    )


def links_of(data: Mapping[str, Any]) -> Links:
    return Links(data.get("gold", False), data.get("suggestions", ""), data.get("count_from"))


class FilesSerializer(s.Serializer[Any]):
    files = s.ListField(child=s.FileField(allow_empty_file=True), min_length=1, max_length=MAX_FILES)


class FilesImportSerializer(FilesSerializer, ImportSerializer):
    pass


class ProblemSerializer(s.Serializer[Any]):
    file = s.CharField(allow_blank=True)
    line = s.IntegerField(allow_null=True)
    cause = s.CharField()


class RefusedFilesSerializer(s.Serializer[Any]):
    detail = s.CharField()
    problems = ProblemSerializer(many=True, required=False)


class ChosenColumnsSerializer(s.Serializer[Any]):
    sentence1 = s.CharField(allow_null=True)
    sentence2 = s.CharField(allow_null=True)
    id = s.CharField(allow_blank=True, allow_null=True)


class TableSampleSerializer(s.Serializer[Any]):
    names = s.ListField(child=s.CharField(allow_blank=True))
    rows = s.ListField(child=s.ListField(child=s.CharField(allow_blank=True)))
    chosen = ChosenColumnsSerializer()


class ShownPairSerializer(s.Serializer[Any]):
    id = s.CharField(allow_null=True)
    sentence1 = s.ListField(child=s.CharField(), help_text="Its chunks or, if it has none, its tokens.")
    sentence2 = s.ListField(child=s.CharField())
    links = s.IntegerField(allow_null=True)


class PreviewSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    names = s.ListField(child=s.CharField())
    table = TableSampleSerializer(allow_null=True)
    needs_columns = s.BooleanField()
    needs_counting = s.BooleanField(help_text="Say with `count_from` how a Pharaoh file counts.")
    notes = s.ListField(child=s.CharField(), help_text="What looks wrong, and does not stop the import.")
    pairs = ShownPairSerializer(many=True, help_text="The first few.")
    count = s.IntegerField(allow_null=True, help_text="Null for large files, which are read whole only on import.")
    chunked = s.BooleanField()
    has_links = s.BooleanField()
    problems = ProblemSerializer(many=True)
    unlisted = s.IntegerField(help_text="Problems past those listed.")


class ExportSerializer(s.Serializer[Any]):
    file_format = s.ChoiceField(
        [each.value for each in Format],
        required=False,
        help_text="By default, the first of these that can hold the scheme.",
    )
    annotator = s.CharField(
        default="", allow_blank=True, max_length=150, help_text="A username: their submitted work, in place of gold."
    )
    independent = s.BooleanField(
        default=False, help_text="With `annotator`: their work as it stood before they saw feedback, gold or another's."
    )


class SummarySerializer(s.Serializer[Any]):
    exported = s.IntegerField()
    left_out = s.IntegerField()
    reasons = s.DictField(child=s.IntegerField(), help_text="How many were left out, by reason.")
