"""A scheme as people give it to the server: by a preset's name, as a file or as JSON."""

import tempfile
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from ists.errors import InputError
from ists.scheme import Scheme, Sides, Unit
from ists.scheme_files import MAX_BYTES, PRESETS, preset, read_scheme, scheme_from

PRESET_CHOICES = [
    ("semeval", "SemEval: chunks, with a type and a score"),
    ("words", "Words: sure and possible links"),
    ("edits", "Edits: what changed, and why"),
    ("nli", "NLI: entailment between chunks"),
]


def uploaded_scheme(file: "UploadedFile[bytes]") -> Scheme:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, (file.name or "scheme.toml")[-60:])
        path.write_bytes(file.read(MAX_BYTES + 1))
        return read_scheme(path)


class LabelSerializer(s.Serializer[Any]):
    name = s.CharField()
    description = s.CharField(required=False, allow_blank=True)
    key = s.CharField(required=False, allow_blank=True)
    colour = s.CharField(required=False, allow_blank=True)
    sides = s.ChoiceField(list(Sides), required=False)
    mirror = s.CharField(required=False, allow_blank=True)
    scores = s.ListField(child=s.IntegerField(), required=False)
    frequencies = s.ListField(child=s.FloatField(), required=False)
    starts_from = s.ListField(child=s.CharField(), required=False, help_text="SemEval types.")
    formerly = s.ListField(child=s.CharField(), required=False, help_text="To rename a label, add its old name here.")
    merged_into = s.CharField(required=False, allow_blank=True)


class ModifierSerializer(s.Serializer[Any]):
    name = s.CharField()
    description = s.CharField(required=False, allow_blank=True)
    key = s.CharField(required=False, allow_blank=True)


class SchemeSerializer(s.Serializer[Any]):
    """Describes a scheme for the schema. `scheme_from` reads one."""

    name = s.CharField()
    links = s.ChoiceField(list(Unit), required=False)
    labels = LabelSerializer(many=True)
    modifiers = ModifierSerializer(many=True, required=False)
    default = s.CharField(required=False, allow_blank=True)
    noali = s.BooleanField(required=False)


@extend_schema_field(SchemeSerializer)
class SchemeField(s.Field[Scheme, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Scheme:
        if isinstance(data, str) and data not in PRESETS:
            raise s.ValidationError(f"Give {', '.join(PRESETS)} or a scheme of your own.")
        try:
            return preset(data) if isinstance(data, str) else scheme_from(data)
        except InputError as error:
            raise s.ValidationError(error.lines) from None

    def to_representation(self, value: Scheme) -> Any:
        return value.json


@extend_schema_field({"oneOf": [{"type": "string"}, {"$ref": "#/components/schemas/Scheme"}]})
class NamedSchemeField(SchemeField):
    """It takes a preset's name too, and gives only the name."""

    def to_representation(self, value: Scheme) -> Any:
        return value.name
