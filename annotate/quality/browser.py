"""The pair browser's rows. Everyone's work shows only on the pairs that the user may inspect."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from annotate.accounts.access import signed_in
from annotate.projects.models import Pair, Project, parted
from annotate.review.access import inspectable_pairs
from annotate.review.annotations import submitted_work
from annotate.review.filters import WORK_FILTERS, filter_pairs
from annotate.review.sightings import note_listing


@dataclass(frozen=True)
class Work:
    people: list[str]
    types: list[str]
    flagged: bool
    revised: bool


@dataclass(frozen=True)
class Row:
    id: int
    key: str
    position: int | None
    text1: str
    text2: str
    state: str
    batch: int
    #: The project's shown columns, in their order.
    columns: dict[str, str]
    work: Work | None

    @property
    def cells(self) -> list[str]:
        """A template would take `columns.values` for the column of that name."""
        return list(self.columns.values())


def passing(request: HttpRequest, project: Project, filters: Mapping[str, Any]) -> QuerySet[Pair]:
    pairs = inspectable_pairs(request, project) if WORK_FILTERS & filters.keys() else project.pairs
    return filter_pairs(project, pairs, **filters)


def matching(request: HttpRequest, project: Project, filters: Mapping[str, Any]) -> QuerySet[Pair, int]:
    """The ids of the pairs that pass `filters`, in order. Ids alone let the database skip to a late page by index."""
    ids = passing(request, project, filters).order_by("position").values_list("pk", flat=True)
    if "q" in filters:
        len(ids)  # A search reads every sentence. Fetched now, its ids serve both the count and the page.
    return ids


def rows(request: HttpRequest, project: Project, ids: Sequence[int]) -> list[Row]:
    people = defaultdict(list)
    submitted = submitted_work().filter(pair__in=ids).order_by("user__username")
    for pair, username in submitted.values_list("pair", "user__username"):
        people[pair].append(username)
    inspectable = inspectable_pairs(request, project).filter(pk__in=ids)
    note_listing(user=signed_in(request), pairs=inspectable)
    derived = inspectable.values_list("pk", "link_types", "flagged", "revised")
    work = {
        pair: Work(people[pair], sorted({*map(project.scheme.current, parted(types))}), *marks)
        for pair, types, *marks in derived
    }
    shown = Pair.objects.filter(pk__in=ids).order_by("position")
    fields = ("id", "key", "position", "text1", "text2", "state", "batch__number", "metadata")
    return [
        Row(pk, key, position, text1, text2, state, batch, _shown_columns(project, metadata), work.get(pk))
        for pk, key, position, text1, text2, state, batch, metadata in shown.values_list(*fields)
    ]


def _shown_columns(project: Project, metadata: Mapping[str, Any]) -> dict[str, str]:
    return {name: "" if metadata.get(name) is None else str(metadata[name]) for name in project.shown_columns}
