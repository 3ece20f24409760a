"""Storing an import's new pairs past the end of the project, where no one sees them until it is published."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import random

import orjson

from annotate import bulk
from annotate.exchange.matching import Counts
from annotate.exchange.models import Provenance
from annotate.exchange.spool import Row, encoded
from annotate.projects.models import Batch, Pair
from annotate.review.models import Gold, Origin
from annotate.review.state import Standing
from annotate.suggestions.models import FROM_FILE, Suggestion, System
from ists.ids import as_number

#: Where a pair whose id was taken keeps it.
ORIGINAL_ID = "original_id"
_PLAIN = ("position", "key", "draw", "digest", "text1", "text2", "tokens1", "tokens2", "metadata")
_REST = ("chunks1", "chunks2", "suggested_by", "confidence", *Standing._fields)


class Staging:
    def __init__(self, batch: Batch, system: System | None, highest_id: int, counts: Counts) -> None:
        self.batch, self.system, self.counts = batch, system, counts
        self.position = batch.project.last_position
        self._files_highest = highest_id

    @cached_property
    def _number(self) -> int:
        """The last id given out. Numbers start past the files' own too, so that no pair takes a later row's."""
        keys = self.batch.project.all_pairs.filter(position__isnull=False).values_list("key", flat=True).iterator()
        return max(self._files_highest, max((as_number(key) or 0 for key in keys), default=0))

    def add(self, rows: Sequence[Row], taken: set[str]) -> None:
        first, values = self.position + 1, []
        for position, row in enumerate(rows, first):
            key, metadata = row.id, row.metadata
            if key is None or key in taken:
                if key is not None:
                    metadata = encoded({ORIGINAL_ID: key, **orjson.loads(metadata)})
                    self.counts.renumbered += 1
                self._number += 1
                key = str(self._number)
            else:
                taken.add(key)
            values.append((position, key, random(), *row[1:6], metadata))
        self.position += len(rows)
        alike = {"project_id": self.batch.project_id, "batch_id": self.batch.pk}
        linked = {position: row for position, row in enumerate(rows, first) if row.gold or row.suggestion}
        if not linked and not any(row.chunks1 for row in rows):
            bulk.insert(Pair, _PLAIN, values, **alike)
            return
        whole = [(*plain, *self._rest(row)) for plain, row in zip(values, rows, strict=True)]
        bulk.insert(Pair, (*_PLAIN, *_REST), whole, **alike)
        staged = self.batch.project.all_pairs.filter(position__range=(first, self.position))
        by_pair = {pk: linked[position] for pk, position in staged.values_list("pk", "position") if position in linked}
        self.counts.gold += insert_gold({pk: row for pk, row in by_pair.items() if row.gold})
        said = {pk: row.suggestion for pk, row in by_pair.items() if row.suggestion}
        self.counts.suggested += insert_suggestions(said, self.system)

    def _rest(self, row: Row) -> tuple[object, ...]:
        shown = row.suggestion and self.system and self.system.shown
        stamp = (FROM_FILE, row.suggestion["confidence"]) if row.suggestion and shown else ("", None)
        return (row.chunks1, row.chunks2, *stamp, *row.standing)


def insert_gold(rows: Mapping[int, Row]) -> int:
    """For pairs, by id, that have no current gold."""
    _insert_for_pairs(Gold, {pk: row.gold for pk, row in rows.items() if row.gold}, origin=Origin.IMPORTED.value)
    if told := {pk: row.provenance for pk, row in rows.items() if row.provenance}:
        golds = Gold.objects.filter(pair__in=told, current=True).values_list("pk", "pair")
        bulk.insert(Provenance, ("gold_id", "record"), [(pk, told[pair]) for pk, pair in golds])
    return len(rows)


def insert_suggestions(said: Mapping[int, Mapping[str, object]], system: System | None) -> int:
    if system:
        _insert_for_pairs(Suggestion, said, system_id=system.pk, model=system.name)
    return len(said)


def _insert_for_pairs(
    model: type[Gold | Suggestion], columns: Mapping[int, Mapping[str, object]], /, **alike: object
) -> None:
    if columns:
        names = ("pair_id", *next(iter(columns.values())))
        bulk.insert(model, names, [(pk, *each.values()) for pk, each in columns.items()], **alike)
