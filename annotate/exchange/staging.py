"""Writing pairs past the end of a project, where no one sees them until `Project.size` is raised."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import orjson
from django.db import connection, models, transaction
from django.utils import timezone

from annotate.exchange.models import Provenance
from annotate.exchange.spooling import BATCH, Row, Spool, encoded
from annotate.jobs.models import Job, JobState
from annotate.jobs.running import Run
from annotate.projects.models import Pair, Project, State, draw
from annotate.review.models import Gold, Origin
from ists.ids import Ids

#: Where a pair whose id was taken keeps it.
ORIGINAL_ID = "original_id"


@dataclass
class Counts:
    added: int = 0
    gold: int = 0
    renumbered: int = 0
    already_there: int = 0


def stage(run: Run, project: Project, spool: Spool) -> Counts:
    counts = Counts()
    ids = Ids(project.pairs.order_by("position").values_list("key", flat=True).iterator())
    # New numbers start past the file's own too, so that no pair takes the id of one further down.
    ids.highest = max(ids.highest, spool.highest_id)
    for batch in spool.batches():
        rows = _unknown(project, batch)
        counts.already_there += len(batch) - len(rows)
        start = project.size + counts.added + 1
        pairs = [_pair(project, position, row, ids.assign(row.id)) for position, row in enumerate(rows, start)]
        golds = {position: row for position, row in enumerate(rows, start) if row.gold}
        counts.added += len(rows)
        counts.gold += len(golds)
        counts.renumbered += sum(row.id not in (None, pair["key"]) for row, pair in zip(rows, pairs, strict=True))
        with _taking_turns(), run.committing():
            _insert(Pair, pairs)
            _insert_gold(project, golds)
            run.progress(counts.added + counts.already_there, spool.count, "Storing pairs")
    return counts


def clear(run: Run, project: Project) -> None:
    """Delete what an import that did not finish has staged, unless another import has taken over."""
    others = Job.objects.filter(key=run.job.key, state=JobState.RUNNING).exclude(pk=run.job.pk, claim=run.job.claim)
    while True:
        with _taking_turns(), transaction.atomic():
            size = Project.objects.select_for_update(no_key=True).get(pk=project.pk).size
            staged = list(Pair.objects.filter(project=project, position__gt=size).values_list("pk", flat=True)[:BATCH])
            # Asked after the rows are listed, so that they cannot be those of an import that began in between.
            if not staged or others.exists():
                return
            run.claimed.update(heartbeat=timezone.now())
            Pair.objects.filter(pk__in=staged).only("pk").delete()


@contextmanager
def _taking_turns() -> Iterator[None]:
    """SQLite has one write lock and no queue for it: rest as long as it was held, or saves would starve."""
    began = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(min(time.monotonic() - began, 0.1))


def _unknown(project: Project, rows: list[Row]) -> list[Row]:
    """The rows less those that the project has, with the same id and the same tokens."""
    keys = [row.id for row in rows if row.id]
    if not (project.size and keys):
        return rows
    # Asked in the terms of the index on keys; a range of positions would have SQLite scan the project.
    same_id = Pair.objects.filter(project=project, key__in=keys, position__isnull=False)
    known = {(key, encoded(one), encoded(two)) for key, one, two in same_id.values_list("key", "tokens1", "tokens2")}
    return [row for row in rows if (row.id, row.tokens1, row.tokens2) not in known]


def _pair(project: Project, position: int, row: Row, key: str) -> dict[str, Any]:
    kept_id = row.id in (None, key)
    return {
        "project_id": project.pk,
        "position": position,
        "key": key,
        "text1": row.text1,
        "text2": row.text2,
        "tokens1": row.tokens1,
        "tokens2": row.tokens2,
        "chunks1": row.chunks1,
        "chunks2": row.chunks2,
        "metadata": row.metadata if kept_id else encoded({ORIGINAL_ID: row.id, **orjson.loads(row.metadata)}),
        "draw": draw(),
        "state": (State.GOLD if row.gold else State.OPEN).value,
        "vacant": not row.gold,
        "link_types": row.link_types,
    }


def _insert_gold(project: Project, rows: dict[int, Row]) -> None:
    if not rows:
        return
    staged = Pair.objects.filter(project=project, position__range=(min(rows), max(rows)))
    by_pair = {pk: rows[position] for pk, position in staged.values_list("pk", "position") if position in rows}
    origin = Origin.IMPORTED.value
    _insert(Gold, [{"pair_id": pk, "origin": origin, **row.gold} for pk, row in by_pair.items() if row.gold])
    if told := {pk: row.provenance for pk, row in by_pair.items() if row.provenance}:
        golds = Gold.objects.filter(pair__in=told).values_list("pk", "pair")
        _insert(Provenance, [{"gold_id": pk, "record": told[pair]} for pk, pair in golds])


def _insert(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """`bulk_create` for values that are ready for the database. It prepares them under the write lock, at length."""
    if not rows:
        return
    defaults = {
        field.attname: field.get_db_prep_save(field.get_default(), connection)
        for field in model._meta.concrete_fields
        if field.attname not in rows[0] and not field.primary_key
    }
    quote = connection.ops.quote_name
    names = [quote(name) for name in (*rows[0], *defaults)]
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [(*row.values(), *defaults.values()) for row in rows])
