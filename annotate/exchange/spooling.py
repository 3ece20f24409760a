"""The first half of an import: files are read and checked to the end before the database is touched."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson

from annotate.errors import Refused
from annotate.review.settling import link_types
from ists.columns import USUAL, Columns
from ists.ids import as_number
from ists.pairs import Pair
from ists.reading import read_pairs
from ists.records import Record, boundaries_of, texts_of

MAX_PAIRS = 1_000_000
BATCH = 500
_BATCH_BYTES = 2 << 20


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
    link_types: str


@dataclass
class Spool:
    """Checked pairs, waiting on disk."""

    names: str
    gold: bool
    file: IO[bytes]
    count: int = 0
    with_links: int = 0
    highest_id: int = 0
    digest: str = ""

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
    *, paths: Sequence[Path], columns: Columns = USUAL, gold: bool = False, tick: Callable[[int], None] | None = None
) -> Iterator[Spool]:
    """`tick` is told now and then how many pairs have been read."""
    with tempfile.TemporaryFile() as file:
        spool = Spool(", ".join(path.name for path in paths), gold, file)
        digest = hashlib.sha256()
        for pair in read_pairs(paths, columns):
            spool.count += 1
            if spool.count > MAX_PAIRS:
                raise Refused(f"One import takes at most {MAX_PAIRS:,} pairs. Split the files.")
            spool.with_links += pair.links is not None
            spool.highest_id = max(spool.highest_id, as_number(pair.id or "") or 0)
            digest.update(orjson.dumps((pair.id, pair.tokens1, pair.tokens2)))
            file.write(orjson.dumps(tuple(_row(pair, gold)), option=orjson.OPT_APPEND_NEWLINE))
            if tick and spool.count % BATCH == 0:
                tick(spool.count)
        if gold and not spool.with_links:
            raise Refused("Gold needs links: a .wa file, or a JSON Lines export. These files have none.")
        spool.digest = digest.hexdigest()
        yield spool


def encoded(value: object) -> str:
    return orjson.dumps(value).decode()


def _row(pair: Pair, as_gold: bool) -> Row:
    gold = provenance = None
    if as_gold and pair.links is not None:
        provenance = pair.provenance if isinstance(pair, Record) else None
        chunks1, chunks2 = boundaries_of(pair)
        gold = {
            "chunks1": encoded(chunks1),
            "chunks2": encoded(chunks2),
            "links": encoded([link.to_json() for link in pair.links]),
            "derived_chunks": not pair.chunked,
            "assisted": bool(provenance and provenance.get("assisted")),
        }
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
        link_types(pair.links or ()) if gold else "",
    )
