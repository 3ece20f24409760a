"""What an upload would import, shown before it does."""

from dataclasses import dataclass, field
from itertools import islice

from annotate.exchange.models import Upload
from annotate.exchange.uploads import QUICK_BYTES, local_copies
from ists.chunks import spans
from ists.columns import Columns, ColumnsNeeded
from ists.errors import InputError, Problem
from ists.pairs import Pair
from ists.preview import SHOWN, TableSample, sample_table
from ists.reading import read_pairs
from ists.records import Record


@dataclass(frozen=True)
class ShownPair:
    """Each sentence is a list of its chunks or, where it has none, of its tokens."""

    id: str | None
    sentence1: list[str]
    sentence2: list[str]
    links: int | None


@dataclass
class Preview:
    id: int
    names: list[str]
    table: TableSample | None = None
    needs_columns: bool = False
    pairs: list[ShownPair] = field(default_factory=list)
    #: None for large files, of which only the start is read now.
    count: int | None = None
    chunked: bool = False
    has_links: bool = False
    #: It is one of Ligature's own exports, so its links are most likely meant as gold.
    exported: bool = False
    problems: tuple[Problem, ...] = ()
    unlisted: int = 0


def preview_upload(*, upload: Upload, columns: Columns) -> Preview:
    preview = Preview(upload.pk, upload.names)
    whole = upload.size <= QUICK_BYTES
    with local_copies(upload) as paths:
        try:
            preview.table = sample_table(paths, columns)
            count = 0
            for count, pair in enumerate(islice(read_pairs(paths, columns), None if whole else SHOWN), 1):
                preview.chunked |= pair.chunked
                preview.has_links |= pair.links is not None
                preview.exported |= isinstance(pair, Record) and pair.provenance is not None
                if count <= SHOWN:
                    preview.pairs.append(_shown(pair))
            preview.count = count if whole else None
        except InputError as error:
            preview.needs_columns = isinstance(error, ColumnsNeeded)
            preview.problems, preview.unlisted = error.problems, error.unlisted
    return preview


def _shown(pair: Pair) -> ShownPair:
    first, second = (
        [" ".join(tokens[span.start : span.stop]) for span in spans(chunks or range(len(tokens)), len(tokens))]
        for tokens, chunks in ((pair.tokens1, pair.chunks1), (pair.tokens2, pair.chunks2))
    )
    return ShownPair(pair.id, first, second, None if pair.links is None else sum(link.aligned for link in pair.links))
