"""An import's pairs, checked onto disk before the database is touched, with their values ready for it."""

import marshal
import tempfile
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson

import ists.pairs
from annotate.errors import Refused
from annotate.exchange.options import Options
from annotate.projects.duplicates import digest
from annotate.projects.models import Pair, Project
from annotate.review.models import Condition
from annotate.review.state import standing
from annotate.review.work import Work
from ists.findings import Findings
from ists.ids import as_number
from ists.languages import SAMPLE, strange_languages
from ists.limits import MAX_COLUMNS
from ists.link_rules import regularised
from ists.reading import read_pairs
from ists.records import Record, as_record, boundaries_of, texts_of
from ists.scheme import Scheme
from ists.suggestions import without_advice

MAX_PAIRS = 1_000_000
#: Rows are matched and stored so many at a time, or fewer if they are large.
SLICE = 2500
_SLICE_CHARACTERS = 2 << 20
_UNOPENED = Pair(position=1)
WAITING = tuple(standing(_UNOPENED, (), None))


class Row(NamedTuple):
    """A checked pair, with its JSON columns already encoded."""

    id: str | None
    digest: int
    text1: str
    text2: str
    tokens1: str
    tokens2: str
    metadata: str
    chunks1: str | None = None
    chunks2: str | None = None
    standing: Sequence[object] = WAITING
    #: The columns of its `Gold` row and of its `Suggestion` row, if it is to have them.
    gold: dict[str, Any] | None = None
    provenance: str | None = None
    suggestion: dict[str, Any] | None = None


@dataclass
class Spool:
    """Checked pairs, waiting on disk."""

    files: list[str]
    options: Options
    findings: Findings
    file: IO[bytes]
    count: int = 0
    with_links: int = 0
    highest_id: int = 0
    #: All that is held of each pair: eight bytes, by which repeats are found.
    digests: "array[int]" = field(default_factory=lambda: array("q"))
    columns: dict[str, Any] = field(default_factory=dict)
    #: What looks wrong, and does not stop the import.
    notes: list[str] = field(default_factory=list)

    def slices(self) -> Iterator[list[Row]]:
        self.file.seek(0)
        while length := int.from_bytes(self.file.read(8)):
            yield [*map(Row._make, marshal.loads(self.file.read(length)))]

    def add(self, rows: list[tuple[Any, ...]]) -> None:
        self.count += len(rows)
        if self.count > MAX_PAIRS:
            raise Refused(f"One import takes at most {MAX_PAIRS:,} pairs. Split the files.")
        self.digests.extend([row[1] for row in rows])
        self.highest_id = max(self.highest_id, 0, *[as_number(row[0]) or 0 for row in rows if row[0]])
        self.columns = dict(islice(dict.fromkeys(self.columns).items(), MAX_COLUMNS))
        packed = marshal.dumps(rows, 2)
        self.file.writelines((len(packed).to_bytes(8), packed))


@contextmanager
def spooled(
    *, project: Project, paths: Sequence[Path], options: Options, tick: Callable[[int], None] | None = None
) -> Iterator[Spool]:
    """`tick` is told now and then how many pairs have been read. `project` need not be saved yet."""
    with tempfile.TemporaryFile() as file:
        spool, scheme = Spool([path.name for path in paths], options, Findings(), file), project.scheme
        pairs = read_pairs(paths, options.columns, options.read_as(project), spool.findings)
        sample = list(islice(pairs, SAMPLE))
        rows: list[tuple[Any, ...]] = []
        size = 0
        for pair in chain(sample, pairs):
            rows.append(row := _row(pair, options, scheme))
            size += len(row[6]) + len(row[2])
            spool.with_links += pair.links is not None
            spool.columns |= pair.metadata
            if len(rows) == SLICE or size > _SLICE_CHARACTERS:
                spool.add(rows)
                rows, size = [], 0
                if tick:
                    tick(spool.count)
        if rows:
            spool.add(rows)
        if (options.gold or options.suggestions) and not spool.with_links:
            what = "Gold needs" if options.gold else "Suggestions need"
            raise Refused(f"{what} links: a .wa file, a Pharaoh file or a JSON Lines export. These files have none.")
        spool.notes += strange_languages(sample, project.languages)
        yield spool


def encoded(value: object) -> str:
    return orjson.dumps(value).decode()


def _row(pair: ists.pairs.Pair, options: Options, scheme: Scheme) -> tuple[Any, ...]:
    """A `Row`'s values."""
    text1, text2 = texts_of(pair)
    tokens = orjson.dumps(pair.tokens1).decode(), orjson.dumps(pair.tokens2).decode()
    plain = (pair.id, digest(text1, text2), text1, text2, *tokens, encoded(pair.metadata) if pair.metadata else "{}")
    chunks = (encoded(pair.chunks1), encoded(pair.chunks2)) if pair.chunks1 and pair.chunks2 else (None, None)
    if pair.links is None or not options.gold:
        suggested = options.suggestions and pair.links is not None
        return (*plain, *chunks, WAITING, None, None, suggestion_of(as_record(pair), scheme) if suggested else None)
    provenance = pair.provenance if isinstance(pair, Record) else None
    chunks1, chunks2 = boundaries_of(pair)
    gold = {
        "chunks1": encoded(chunks1),
        "chunks2": encoded(chunks2),
        "links": encoded([link.to_json() for link in pair.links]),
        "derived_chunks": not pair.chunked,
        "condition": _condition(provenance or {}),
    }
    derived = tuple(standing(_UNOPENED, (), Work(chunks1, chunks2, pair.links, scheme)))
    return (*plain, *chunks, derived, gold, encoded(provenance) if provenance else None, None)


def suggestion_of(record: Record, scheme: Scheme) -> dict[str, Any]:
    """A pair is as sure as its file says, or else as its least sure link."""
    pair = regularised(record, scheme)
    exactly = {(source, target): confidence for source, target, confidence in record.confidences}
    links = []
    for link in pair.links or ():
        within = (sure for one, two, sure in record.confidences if link.sides[0] <= {*one} and link.sides[1] <= {*two})
        confidence = exactly.get((link.source, link.target))
        links.append({**without_advice(link), "confidence": next(within, None) if confidence is None else confidence})
    return {
        "chunks1": encoded(pair.chunks1),
        "chunks2": encoded(pair.chunks2),
        "links": encoded(links),
        "confidence": min(exactly.values(), default=None) if record.confidence is None else record.confidence,
    }


def _condition(provenance: Mapping[str, Any]) -> str:
    told = provenance.get("condition")
    return told if told and told in Condition.values else "assisted" if provenance.get("assisted") else "blind"
