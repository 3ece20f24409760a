"""Gold and annotations as records, streamed. Only columns are fetched: model instances would take most of the time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import orjson
from django.db.models import OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from annotate.projects.models import renamed
from annotate.review.models import Annotation, Condition, Gold, Kind, Revision
from ists.links import Link
from ists.records import Record
from ists.scheme import Scheme

BATCH = 500

Row = dict[str, Any]

_PAIR = {"pair": "pair_id", "key": "pair__key"}
_GOLD = _PAIR | {"derived": "derived_chunks"}
_TOKENS = {"tokens1": "pair__tokens1", "tokens2": "pair__tokens2"}
_ALIGNMENT = {"chunks1": "chunks1", "chunks2": "chunks2", "links": "links"}
_GOLD_HISTORY = {
    "origin": "origin",
    "condition": "condition",
    "adjudicator": "adjudicator__username",
    "settled": "created",
}
_WORK_HISTORY = {
    "annotator": "annotation__user__username",
    "kind": "annotation__kind",
    "suggested_by": "annotation__suggestion__model",
    "condition": "annotation__condition",
    "submitted": "created",
    "seconds": "annotation__seconds",
    "revision": "number",
    "guidelines": "guidelines",
    "independent_revision": "annotation__independent__number",
}
_METADATA = {"metadata": "pair__metadata"}
_DETAILS = {"text1": "pair__text1", "text2": "pair__text2", "blind": "pair__blind"}


class Settled(NamedTuple):
    """Gold, with the parts of its provenance kept apart for a reader who must choose among them."""

    pair: int
    #: Without provenance.
    record: Record
    origin: str
    condition: str
    #: The provenance that came with imported gold. It may hold anything.
    told: Row | None
    #: Each person's last submission in this project, as provenance lists it.
    work: list[Row]


def gold_records(gold: QuerySet[Gold], in_full: bool, scheme: Scheme) -> Iterator[Record]:
    if not in_full:
        yield from (_record(row, None, scheme) for row in _rows(gold, _GOLD, _TOKENS | _ALIGNMENT))
        return
    # The work's JSON is only passed on, unless a label in it has been renamed.
    for row, work in _with_work(gold, scheme, orjson.loads if scheme.aliases else orjson.Fragment):
        history = {name: row[name] for name in _GOLD_HISTORY}
        yield _record(row, row["told"] or _provenance(row, history, work), scheme)


def settled_pairs(gold: QuerySet[Gold], scheme: Scheme) -> Iterator[Settled]:
    for row, work in _with_work(gold, scheme, orjson.loads):
        yield Settled(row["pair"], _record(row, None, scheme), row["origin"], row["condition"], row["told"], work)


def _with_work(gold: QuerySet[Gold], scheme: Scheme, decode: Callable[[str], Any]) -> Iterator[tuple[Row, list[Row]]]:
    encoded = _TOKENS | _METADATA | _ALIGNMENT | {"told": "provenance__record"}
    for batch in _batches(_rows(gold, _GOLD | _DETAILS | _GOLD_HISTORY, encoded)):
        work = _work_on([row["pair"] for row in batch], scheme, decode)
        yield from ((row, work[row["pair"]]) for row in batch)


def work_records(revisions: QuerySet[Revision], in_full: bool, scheme: Scheme) -> Iterator[Record]:
    plain, encoded = _PAIR | (_DETAILS if in_full else {}), _TOKENS | (_METADATA if in_full else {})
    plain, encoded = ({name: f"annotation__{path}" for name, path in each.items()} for each in (plain, encoded))
    rows = _rows(revisions, plain | (_WORK_HISTORY if in_full else {}), encoded | _ALIGNMENT)
    if not in_full:
        yield from (_record(row, None, scheme) for row in rows)
        return
    for batch in _batches(rows):
        for row, work in zip(batch, _described(batch, scheme), strict=True):
            yield _record(
                row, _provenance(row, {"origin": "annotation", "condition": row["condition"]}, [work]), scheme
            )


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while batch := list(islice(rows, BATCH)):
        yield batch


def _rows(
    rows: QuerySet[Any], plain: dict[str, str], encoded: dict[str, str], decode: Callable[[str], Any] = orjson.loads
) -> Iterator[Row]:
    """Each row by our names for its columns. The JSON columns come as text, which orjson reads fastest."""
    columns = rows.values_list(*plain.values(), *(Cast(path, TextField()) for path in encoded.values()))
    names = (*plain, *encoded)
    for values in columns.iterator(BATCH):
        row = dict(zip(names, values, strict=True))
        for name in encoded:
            row[name] = row[name] and decode(row[name])
        yield row


def _work_on(pair_ids: list[int], scheme: Scheme, decode: Callable[[str], Any]) -> dict[int, list[Row]]:
    """Each person's last submission, even if they have reopened their work since."""
    work = Annotation.objects.filter(pair__in=pair_ids, submitted__isnull=False).exclude(kind=Kind.PRACTICE)
    submissions = Revision.objects.filter(annotation=OuterRef("pk"), submitted=True).order_by("-number")
    last = Revision.objects.filter(pk__in=work.values_list(Subquery(submissions.values("pk")[:1])))
    rows = list(
        _rows(last.order_by("annotation"), {"pair": "annotation__pair_id", **_WORK_HISTORY}, _ALIGNMENT, decode)
    )
    by_pair = defaultdict(list)
    for row, described in zip(rows, _described(rows, scheme), strict=True):
        by_pair[row["pair"]].append(described)
    return by_pair


def _described(rows: list[Row], scheme: Scheme) -> list[Row]:
    """Revisions as provenance lists them. One that is not its author's independent work comes with that work."""
    swayed = {row["pair"] for row in rows if row["independent_revision"] not in (None, row["revision"])}
    earlier = Revision.objects.filter(pk__in=Annotation.objects.filter(pair__in=swayed).values("independent"))
    whose = {"pair": "annotation__pair_id", "annotator": _WORK_HISTORY["annotator"], "guidelines": "guidelines"}
    independent = {(row.pop("pair"), row.pop("annotator")): row for row in _rows(earlier, whose, _ALIGNMENT)}
    described = [{name: row[name] for name in (*_WORK_HISTORY, *_ALIGNMENT)} for row in rows]
    for row, work in zip(rows, described, strict=True):
        if row["independent_revision"] not in (None, row["revision"]):
            work["independent"] = independent[row["pair"], row["annotator"]]
    for work in (*described, *independent.values()):
        work["links"] = renamed(work["links"], scheme)
    return described


def _provenance(row: Row, history: Row, work: list[Row]) -> Row:
    return {**history, "assisted": row["condition"] == Condition.ASSISTED, "blind": row["blind"], "annotations": work}


def _record(row: Row, provenance: Row | None, scheme: Scheme) -> Record:
    chunks = tuple(row["chunks1"]), tuple(row["chunks2"])
    derived = row.get("derived")
    return Record(
        row["key"],
        tuple(row["tokens1"]),
        tuple(row["tokens2"]),
        None if derived else chunks[0],
        None if derived else chunks[1],
        tuple(map(Link.from_json, renamed(row["links"], scheme))),
        row.get("metadata", {}),
        (row["text1"], row["text2"]) if "text1" in row else None,
        provenance,
        chunks if derived else None,
    )
