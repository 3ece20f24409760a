"""Gold and annotations as records, streamed. Only columns are fetched: model instances would take most of the time."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotate.review.annotations import submitted_work
from annotate.review.models import Annotation, Gold
from ists.links import Link
from ists.records import Record

BATCH = 500

Row = dict[str, Any]

_PAIR = {"pair": "pair_id", "key": "pair__key"}
_TOKENS = {"tokens1": "pair__tokens1", "tokens2": "pair__tokens2"}
_GOLD = {"chunks1": "chunks1", "chunks2": "chunks2", "links": "links"}
_WORK = {name: f"latest__{name}" for name in _GOLD}
_GOLD_HISTORY = {
    "origin": "origin",
    "assisted": "assisted",
    "adjudicator": "adjudicator__username",
    "settled": "created",
}
_WORK_HISTORY = {
    "annotator": "user__username",
    "kind": "kind",
    "suggested_by": "suggestion__model",
    "submitted": "latest__created",
    "seconds": "seconds",
}
_METADATA = {"metadata": "pair__metadata"}
_DETAILS = {"text1": "pair__text1", "text2": "pair__text2", "blind": "pair__blind"}


def gold_records(gold: QuerySet[Gold], in_full: bool) -> Iterator[Record]:
    if not in_full:
        yield from (_record(row, None) for row in _rows(gold, _PAIR, _TOKENS | _GOLD))
        return
    plain = _PAIR | _DETAILS | {"derived": "derived_chunks", **_GOLD_HISTORY}
    rows = _rows(gold, plain, _TOKENS | _METADATA | _GOLD | {"told": "provenance__record"})
    while batch := list(islice(rows, BATCH)):
        work = _work_on([row["pair"] for row in batch])
        for row in batch:
            history = {name: row[name] for name in (*_GOLD_HISTORY, "blind")}
            yield _record(row, row["told"] or {**history, "annotations": work[row["pair"]]})


def work_records(annotations: QuerySet[Annotation], in_full: bool) -> Iterator[Record]:
    plain = _PAIR | (_DETAILS | _WORK_HISTORY if in_full else {})
    for row in _rows(annotations, plain, _TOKENS | _WORK | (_METADATA if in_full else {})):
        yield _record(row, _work_provenance(row) if in_full else None)


def _rows(rows: QuerySet[Any], plain: dict[str, str], encoded: dict[str, str]) -> Iterator[Row]:
    """Each row by our names for its columns. The JSON columns come as text, which orjson reads fastest."""
    columns = rows.values_list(*plain.values(), *(Cast(path, TextField()) for path in encoded.values()))
    names = (*plain, *encoded)
    for values in columns.iterator(BATCH):
        row = dict(zip(names, values, strict=True))
        for name in encoded:
            row[name] = row[name] and orjson.loads(row[name])
        yield row


def _work_on(pair_ids: list[int]) -> dict[int, list[Row]]:
    work: QuerySet[Annotation] = submitted_work().filter(pair__in=pair_ids).order_by("pk")
    by_pair = defaultdict(list)
    for row in _rows(work, {"pair": "pair_id", **_WORK_HISTORY}, _WORK):
        by_pair[row.pop("pair")].append(row)
    return by_pair


def _work_provenance(row: Row) -> Row:
    work = {name: row[name] for name in (*_WORK_HISTORY, *_WORK)}
    return {"origin": "annotation", "assisted": bool(row["suggested_by"]), "blind": row["blind"], "annotations": [work]}


def _record(row: Row, provenance: Row | None) -> Record:
    chunks = tuple(row["chunks1"]), tuple(row["chunks2"])
    derived = row.get("derived")
    return Record(
        row["key"],
        tuple(row["tokens1"]),
        tuple(row["tokens2"]),
        None if derived else chunks[0],
        None if derived else chunks[1],
        tuple(map(Link.from_json, row["links"])),
        row.get("metadata", {}),
        (row["text1"], row["text2"]) if "text1" in row else None,
        provenance,
        chunks if derived else None,
    )
