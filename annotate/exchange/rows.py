"""An import's rows. They are checked onto disk before the database is touched, and then written past the end of
the project, where no one sees them until `Project.size` is raised.
"""

import hashlib
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson
from django.db import connection, models, transaction
from django.utils import timezone

import ists.pairs
from annotate.errors import Refused
from annotate.exchange.models import Provenance
from annotate.jobs.models import Job, JobState
from annotate.jobs.runs import Run
from annotate.projects.models import Batch, Pair, Project, draw
from annotate.review.models import Condition, Gold, Origin
from annotate.review.state import Standing, standing
from annotate.review.work import Work
from annotate.suggestions.models import FROM_FILE, Suggestion
from ists.columns import USUAL, Columns
from ists.ids import Ids, as_number
from ists.languages import SAMPLE, strange_languages
from ists.link_rules import regularised
from ists.reading import ReadAs, read_pairs
from ists.records import Record, boundaries_of, texts_of
from ists.scheme import Scheme
from ists.suggestions import without_advice

MAX_PAIRS = 1_000_000
BATCH = 500
_BATCH_BYTES = 2 << 20
_UNOPENED = Pair(position=1)
_WAITING = standing(_UNOPENED, (), None)


@dataclass(frozen=True)
class Links:
    """What becomes of the files' links: `gold`, the `suggestions` of a system with that name, or nothing."""

    gold: bool = False
    suggestions: str = ""
    #: The number of a sentence's first word in a Pharaoh file.
    count_from: int | None = None

    def read_as(self, project: Project) -> ReadAs:
        if self.gold and self.suggestions:
            raise Refused("Links are taken as gold or as suggestions, not as both.")
        if len(self.suggestions) > 80:
            raise Refused("A system's name may have at most 80 characters.")
        return ReadAs(
            project.scheme,
            project.languages,
            "gold" if self.gold else "suggestions" if self.suggestions else "spare",
            self.count_from,
        )


DROPPED = Links()


class Row(NamedTuple):
    """A checked pair, with its JSON columns already encoded."""

    id: str | None
    text1: str
    text2: str
    tokens1: str
    tokens2: str
    chunks1: str | None
    chunks2: str | None
    metadata: str
    #: The columns of its `Gold` row, if it is to have one.
    gold: dict[str, Any] | None
    provenance: str | None
    standing: Sequence[object]
    #: The columns of its `Suggestion` row, likewise.
    suggestion: dict[str, Any] | None


@dataclass
class Spool:
    """Checked pairs, waiting on disk."""

    names: str
    links: Links
    file: IO[bytes]
    count: int = 0
    with_links: int = 0
    highest_id: int = 0
    digest: str = ""
    notes: list[str] = field(default_factory=list)

    def batches(self) -> Iterator[list[Row]]:
        self.file.seek(0)
        batch, size = [], 0
        for line in self.file:
            batch.append(Row(*orjson.loads(line)))
            size += len(line)
            if len(batch) == BATCH or size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


@contextmanager
def spooled(
    *,
    project: Project,
    paths: Sequence[Path],
    columns: Columns = USUAL,
    links: Links = DROPPED,
    tick: Callable[[int], None] | None = None,
) -> Iterator[Spool]:
    """`tick` is told now and then how many pairs have been read. `project` need not be saved yet."""
    with tempfile.TemporaryFile() as file:
        spool = Spool(", ".join(path.name for path in paths), links, file)
        digest, sample = hashlib.sha256(), []
        for pair in read_pairs(paths, columns, links.read_as(project)):
            spool.count += 1
            if spool.count <= SAMPLE:
                sample.append(pair)
            if spool.count > MAX_PAIRS:
                raise Refused(f"One import takes at most {MAX_PAIRS:,} pairs. Split the files.")
            spool.with_links += pair.links is not None
            spool.highest_id = max(spool.highest_id, as_number(pair.id or "") or 0)
            digest.update(orjson.dumps((pair.id, pair.tokens1, pair.tokens2)))
            file.write(orjson.dumps(tuple(_row(pair, links, project.scheme)), option=orjson.OPT_APPEND_NEWLINE))
            if tick and spool.count % BATCH == 0:
                tick(spool.count)
        if (links.gold or links.suggestions) and not spool.with_links:
            what = "Gold needs" if links.gold else "Suggestions need"
            raise Refused(f"{what} links: a .wa file, a Pharaoh file or a JSON Lines export. These files have none.")
        spool.notes += strange_languages(sample, project.languages)
        spool.digest = digest.hexdigest()
        yield spool


def encoded(value: object) -> str:
    return orjson.dumps(value).decode()


def _row(pair: ists.pairs.Pair, links: Links, scheme: Scheme) -> Row:
    gold, provenance, derived = None, None, _WAITING
    if links.gold and pair.links is not None:
        provenance = pair.provenance if isinstance(pair, Record) else None
        chunks1, chunks2 = boundaries_of(pair)
        gold = {
            "chunks1": encoded(chunks1),
            "chunks2": encoded(chunks2),
            "links": encoded([link.to_json() for link in pair.links]),
            "derived_chunks": not pair.chunked,
            "condition": _condition(provenance or {}),
        }
        derived = standing(_UNOPENED, (), Work(chunks1, chunks2, pair.links, scheme))
    return Row(
        pair.id,
        *texts_of(pair),
        encoded(pair.tokens1),
        encoded(pair.tokens2),
        encoded(pair.chunks1) if pair.chunked else None,
        encoded(pair.chunks2) if pair.chunked else None,
        encoded(pair.metadata),
        gold,
        encoded(provenance) if provenance else None,
        tuple(derived),
        _suggestion(pair, links.suggestions, scheme) if links.suggestions and pair.links is not None else None,
    )


def _suggestion(pair: ists.pairs.Pair, system: str, scheme: Scheme) -> dict[str, Any]:
    pair = regularised(pair, scheme)
    links = [without_advice(link) for link in pair.links or ()]
    return {
        "model": system,
        "chunks1": encoded(pair.chunks1),
        "chunks2": encoded(pair.chunks2),
        "links": encoded(links),
    }


def _condition(provenance: Mapping[str, Any]) -> str:
    told = provenance.get("condition")
    return told if told and told in Condition.values else "assisted" if provenance.get("assisted") else "blind"


#: Where a pair whose id was taken keeps it.
ORIGINAL_ID = "original_id"


@dataclass
class Counts:
    added: int = 0
    gold: int = 0
    suggested: int = 0
    renumbered: int = 0
    already_there: int = 0


def stage(run: Run, project: Project, spool: Spool) -> Counts:
    counts = Counts()
    made = Batch.objects.create(project=project, number=project.batches.count() + 1, name=spool.names[:120])
    ids = Ids(project.pairs.order_by("position").values_list("key", flat=True).iterator())
    # New numbers start past the file's own too, so that no pair takes the id of one further down.
    ids.highest = max(ids.highest, spool.highest_id)
    for batch in spool.batches():
        rows = _unknown(project, batch)
        counts.already_there += len(batch) - len(rows)
        start = project.size + counts.added + 1
        pairs = [_pair(project, position, row, ids.assign(row.id)) for position, row in enumerate(rows, start)]
        linked = {position: row for position, row in enumerate(rows, start) if row.gold or row.suggestion}
        counts.added += len(rows)
        counts.gold += sum(bool(row.gold) for row in rows)
        counts.suggested += sum(bool(row.suggestion) for row in rows)
        counts.renumbered += sum(row.id not in (None, pair["key"]) for row, pair in zip(rows, pairs, strict=True))
        with _taking_turns(), run.committing():
            _insert(Pair, [{**pair, "batch_id": made.pk} for pair in pairs])
            _insert_links(project, linked)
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
        "suggested_by": FROM_FILE if row.suggestion else "",
        **dict(zip(Standing._fields, row.standing, strict=True)),
    }


def _insert_links(project: Project, rows: dict[int, Row]) -> None:
    if not rows:
        return
    staged = Pair.objects.filter(project=project, position__range=(min(rows), max(rows)))
    by_pair = {pk: rows[position] for pk, position in staged.values_list("pk", "position") if position in rows}
    origin = Origin.IMPORTED.value
    _insert(Gold, [{"pair_id": pk, "origin": origin, **row.gold} for pk, row in by_pair.items() if row.gold])
    _insert(Suggestion, [{"pair_id": pk, **row.suggestion} for pk, row in by_pair.items() if row.suggestion])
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
