"""The filters that the pair browser and export share."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F, Q, QuerySet
from django.db.models.lookups import IContains
from django.db.models.sql.compiler import SQLCompiler
from rest_framework import serializers

from annotate.errors import Refused
from annotate.projects.columns import having_value
from annotate.projects.models import Pair, Project, State, joined, parted
from annotate.review.annotations import submitted_work
from annotate.review.models import Condition, SharedLink
from ists.scheme import Scheme


class Mentions(IContains):
    """`icontains`, which on SQLite would ignore the case of ASCII letters only."""

    def as_sqlite(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        if self.rhs.isascii():
            return self.as_sql(compiler, connection)
        column, parameters = compiler.compile(self.lhs)
        return f"{column} GLOB %s", (*parameters, f"*{''.join(map(_either_case, self.rhs))}*")


def _either_case(character: str) -> str:
    cases = {case for case in (character, character.lower(), character.upper()) if len(case) == 1}
    return f"[{''.join(cases)}]" if len(cases) > 1 or character in "*?[" else character


STATES = [state for state in State.values if state != State.REPLACED]
#: The filters whose result says something of what people did to a pair.
WORK_FILTERS = frozenset({"person", "type", "flagged", "revised", "confusion", "condition"})


class FilterSerializer(serializers.Serializer[Any]):
    """Query parameters. One that is absent or empty lets every pair through."""

    q = serializers.CharField(
        required=False, allow_blank=True, max_length=200, help_text="Text in either sentence, or a pair's id in files."
    )
    state = serializers.ChoiceField(STATES, required=False, allow_blank=True)
    batch = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=2**31 - 1, help_text="A batch's number."
    )
    assignment = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=2**62, help_text="The id of an assignment or a pilot."
    )
    column = serializers.CharField(
        required=False, allow_blank=True, max_length=1000, help_text="One of the project's `shown_columns`."
    )
    value = serializers.CharField(
        required=False, allow_blank=True, max_length=1000, help_text="With `column`: what it holds, in any case."
    )
    person = serializers.CharField(
        required=False, allow_blank=True, max_length=150, help_text="The username of someone who submitted the pair."
    )
    type = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="A label in the pair's gold or, before that, submitted work.",
    )
    flagged = serializers.BooleanField(required=False, allow_null=True)
    revised = serializers.BooleanField(
        required=False, allow_null=True, help_text="Work that differs from its gold came in after a person settled it."
    )
    confusion = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="Two labels that two people gave to one link, in either order: SIMI-REL, or with a tab between them.",
    )
    condition = serializers.ChoiceField(
        Condition.values, required=False, allow_blank=True, help_text="With `confusion`: what the two saw of the model."
    )


def read_filters(parameters: Mapping[str, Any], scheme: Scheme) -> dict[str, Any]:
    """The filters that are set among `parameters`, as keyword arguments for `filter_pairs`."""
    serializer = FilterSerializer(data=parameters)
    if not serializer.is_valid():
        raise Refused(" ".join(f"Filter “{name}”: {faults[0]}" for name, faults in serializer.errors.items()))
    filters = {name: value for name, value in serializer.validated_data.items() if value not in ("", None)}
    if "value" not in filters:
        filters.pop("column", None)  # A form always sends one.
    if "type" in filters and scheme.current(filters["type"]) not in scheme.tags:
        raise Refused(f"Filter “type”: Choose from {', '.join(scheme.tags)}.")
    if "confusion" in filters:
        confused_labels(filters["confusion"], scheme)
    return filters


def confusion_of(one: str, other: str) -> str:
    """The value of that filter. A name may hold a hyphen, and never holds a tab."""
    return ("\t" if "-" in one + other else "-").join((one, other))


def confused_labels(confusion: str, scheme: Scheme) -> list[str]:
    labels = [scheme.current(name) for name in confusion.split("\t" if "\t" in confusion else "-")]
    if len(labels) != 2 or not scheme.offered.keys() >= {*labels}:
        names = [*scheme.offered]
        raise Refused(f"Filter “confusion”: Give two types, such as {confusion_of(names[0], names[-1])}.")
    return labels


def filter_pairs(
    project: Project,
    pairs: QuerySet[Pair],
    *,
    q: str = "",
    state: str = "",
    batch: int | None = None,
    assignment: int | None = None,
    column: str = "",
    value: str = "",
    person: str = "",
    type: str = "",
    flagged: bool | None = None,
    revised: bool | None = None,
    confusion: str = "",
    condition: str = "",
) -> QuerySet[Pair]:
    """Those of `pairs` that pass every filter. With any of WORK_FILTERS, give only pairs that the user may inspect."""
    if state:
        pairs = pairs.filter(state=state)
    if batch:
        pairs = pairs.filter(batch__in=project.batches.filter(number=batch))
    if assignment:
        pairs = pairs.filter(assignment=assignment)
    if value:
        pairs = having_value(pairs, project, column, value)
    if flagged is not None:
        pairs = pairs.filter(flagged=flagged)
    if revised is not None:
        pairs = pairs.filter(revised=revised)
    if type:
        pairs = pairs.filter(has_label(type, project.scheme))
    if person:
        pairs = pairs.filter(pk__in=submitted_work().filter(user__username=person).values("pair"))
    if confusion:
        wanted = Counter(confused_labels(confusion, project.scheme))
        links = SharedLink.objects.filter(project=project)
        cases = links.values_list("types", flat=True).distinct()
        links = links.filter(
            types__in=[case for case in cases if wanted <= Counter(map(project.scheme.current, parted(case)))]
        )
        if condition:
            links = links.filter(condition=condition)
        pairs = pairs.filter(pk__in=links.values("pair")).exclude(state=State.EXCLUDED)
    if q:
        pairs = pairs.filter(Q(Mentions(F("text1"), q)) | Q(Mentions(F("text2"), q)) | Q(key=q))
    return pairs


def has_label(name: str, scheme: Scheme) -> Q:
    return Q(*(Q(link_types__contains=joined([each])) for each in scheme.names_of(name)), _connector=Q.OR)
