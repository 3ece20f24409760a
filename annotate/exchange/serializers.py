"""What pages and the API are told about an import or export, and what the API answers."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from rest_framework import serializers as s

from annotate.exchange.options import Options
from annotate.exchange.previews import ANSWERS, Preview
from annotate.exchange.uploads import MAX_FILES
from annotate.jobs.serializers import JobSerializer
from annotate.projects.models import Batch
from annotate.review.filters import STATES
from ists.columns import Columns
from ists.errors import InputError
from ists.layout import SAMPLE
from ists.splitting import Tokens
from ists.text import encoding_named
from ists.writing import Format


def _column(help_text: str) -> s.CharField:
    return s.CharField(required=False, allow_blank=True, trim_whitespace=False, max_length=1000, help_text=help_text)


def _names(help_text: str) -> s.ListField:
    return s.ListField(child=_column(""), required=False, max_length=100, help_text=help_text)


def _number(low: int, high: int, help_text: str) -> s.IntegerField:
    return s.IntegerField(min_value=low, max_value=high, required=False, allow_null=True, help_text=help_text)


class ReadingSerializer(s.Serializer[Any]):
    """How the files are read. What is left out is found."""

    sentence1 = _column("A table's column or a record's key, by name or by number from 1.")
    sentence2 = _column("As `sentence1`. The same column twice holds both sentences, each on a line of its own.")
    id = _column("The column of ids; empty to number the pairs.")
    no_header = s.BooleanField(required=False, help_text="The table's first row is a pair.")
    header_row = _number(0, SAMPLE, "The row that names the columns, from 1; 0 if none does.")
    sheet = _names("The sheets of a workbook that are read.")
    member = _names("The files of an archive that are read.")
    encoding = s.CharField(default="", allow_blank=True, max_length=40, help_text="Such as windows-1251.")
    tokens = s.ChoiceField([*map(str, Tokens)], default="", allow_blank=True, help_text="Keep the tokens, or split.")
    count_from = _number(0, 1, "The number of the first word in a Pharaoh file.")
    gold = s.BooleanField(default=False, help_text="Take the files' links as finished gold.")
    suggestions = s.CharField(
        default="",
        allow_blank=True,
        max_length=80,
        help_text="Take them as the suggestions of a system with this name.",
    )

    def validate_encoding(self, name: str) -> str:
        try:
            return name and encoding_named(name)
        except InputError as error:
            raise s.ValidationError(str(error)) from None


class ImportSerializer(ReadingSerializer):
    skip_bad = s.BooleanField(default=False, help_text="Leave bad rows out, and list them.")
    replace = s.BooleanField(default=False, help_text="Replace a pair where a row has its id and nearly its text.")
    overwrite = s.BooleanField(default=False, help_text="Also change pairs that people have worked on.")
    name = s.CharField(default="", allow_blank=True, max_length=120, help_text="The batch's. By default, its files'.")
    show = _names("Other columns that people see beside a pair.")


def options_of(data: Mapping[str, Any]) -> Options:
    row = data.get("header_row")
    columns = Columns(
        data.get("sentence1") or None,
        data.get("sentence2") or None,
        data.get("id"),
        header=not data.get("no_header") and row != 0,
        header_row=row or None,
        sheets=data.get("sheet", ()),
        members=data.get("member", ()),
    )
    return Options(columns, **{each.name: data[each.name] for each in fields(Options) if each.name in data})


class FilesSerializer(s.Serializer[Any]):
    files = s.ListField(child=s.FileField(allow_empty_file=True), min_length=1, max_length=MAX_FILES)


class FilesImportSerializer(FilesSerializer, ImportSerializer):
    pass


class ProblemSerializer(s.Serializer[Any]):
    file = s.CharField(allow_blank=True)
    line = s.IntegerField(allow_null=True, help_text="Or the row or record, in a file that has no lines.")
    cause = s.CharField()


class RefusedFilesSerializer(s.Serializer[Any]):
    detail = s.CharField()
    needs = s.CharField(required=False, help_text="The option that answers a question, or `skip_bad`.")
    problems = ProblemSerializer(many=True, required=False)


class ChosenColumnsSerializer(s.Serializer[Any]):
    sentence1 = s.CharField(allow_null=True)
    sentence2 = s.CharField(allow_null=True)
    id = s.CharField(allow_blank=True, allow_null=True)
    header_row = s.IntegerField(allow_null=True)


class TableSampleSerializer(s.Serializer[Any]):
    names = s.ListField(child=s.CharField(allow_blank=True))
    rows = s.ListField(child=s.ListField(child=s.CharField(allow_blank=True)))
    chosen = ChosenColumnsSerializer()


class ShownPairSerializer(s.Serializer[Any]):
    id = s.CharField(allow_null=True)
    sentence1 = s.ListField(child=s.CharField(), help_text="Its chunks or, if it has none, its tokens.")
    sentence2 = s.ListField(child=s.CharField())
    links = s.IntegerField(allow_null=True)


class SimilarSerializer(s.Serializer[Any]):
    id = s.CharField()
    old = s.ListField(child=s.CharField())
    new = s.ListField(child=s.CharField())


_COUNTS = (
    "Each good row is `added`, `already_there`, `changed`, or `held_back` because people have worked on its pair. "
    "`bad` counts the others. `repeated` rows repeat an earlier one, and `similar` ones have a pair's id and nearly "
    "its text."
)


class PreviewSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    names = s.ListField(child=s.CharField())
    table = TableSampleSerializer(allow_null=True)
    sheets = s.DictField(source="findings.sheets", child=s.BooleanField(), help_text="Each with whether it is read.")
    members = s.DictField(source="findings.members", child=s.BooleanField(), help_text="An archive's files, likewise.")
    choices = s.ListField(source="findings.choices", child=s.CharField(), help_text="What was chosen for you.")
    needs = s.CharField(allow_blank=True, help_text=f"What has to be said first: {', '.join(ANSWERS.values())}.")
    needs_columns = s.SerializerMethodField()
    needs_counting = s.SerializerMethodField()
    notes = s.ListField(child=s.CharField(), help_text="What looks wrong, and does not stop the import.")
    pairs = ShownPairSerializer(many=True, help_text="The first few.")
    other_columns = s.ListField(child=s.CharField())
    count = s.IntegerField(allow_null=True, help_text="Of good rows. Null until `job` has read a large upload.")
    counts = s.DictField(child=s.IntegerField(), allow_null=True, help_text=_COUNTS)
    job = JobSerializer(allow_null=True)
    similar = SimilarSerializer(many=True, help_text="The first few.")
    chunked = s.BooleanField()
    has_links = s.BooleanField()
    problems = ProblemSerializer(many=True)
    unlisted = s.IntegerField(help_text="Problems past those listed.")
    refused = s.BooleanField(help_text="The problems are more than bad rows, which `skip_bad` would leave out.")

    def get_needs_columns(self, preview: Preview) -> bool:
        return preview.needs == "columns"

    def get_needs_counting(self, preview: Preview) -> bool:
        return preview.needs == "count_from"


class BatchSerializer(s.ModelSerializer[Batch]):
    user = s.CharField(source="user.username", read_only=True, allow_null=True)
    files = s.ListField(child=s.CharField(), read_only=True)
    columns = s.ListField(child=s.CharField(), read_only=True, help_text="Its files' other columns.")
    counts = s.DictField(child=s.IntegerField(), read_only=True, help_text=_COUNTS)
    states = s.SerializerMethodField(help_text="How many of its pairs are open, disputed, gold and excluded.")

    class Meta:
        model = Batch
        fields = ["number", "name", "files", "columns", "user", "created", "counts", "message", "states"]
        read_only_fields = ["number", "created", "message"]

    def get_states(self, batch: Batch) -> dict[str, int]:
        return {state: self.context["progress"][batch.pk][state] for state in STATES}


class RemovalSerializer(s.Serializer[Any]):
    pairs = s.IntegerField()
    worked_on = s.IntegerField(help_text="Those of them that people have worked on.")
    annotations = s.IntegerField()
    people = s.ListField(child=s.CharField())
    gold = s.IntegerField(help_text="That people made.")
    comments = s.IntegerField()
    amended = s.IntegerField(help_text="Earlier pairs that its import changed.")
    replacements_worked_on = s.IntegerField(help_text="Those that it replaced, and people have worked on since.")


class RemoveSerializer(s.Serializer[Any]):
    with_work = s.BooleanField(default=False, help_text="Also delete the pairs that people have worked on, for good.")
    told = _number(0, 2**31, "With `with_work`: how many such pairs you know of. If there are more, it is refused.")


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
