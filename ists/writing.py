"""Writing a data set as files."""

from collections.abc import Iterable
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path

from ists.jsonl import format_record
from ists.lines import format_chunked, format_sentence
from ists.linktable import write_link_table
from ists.pairs import Pair
from ists.records import boundaries_of
from ists.wa import format_pair

SEMEVAL_ENDINGS = (".wa", ".sent1.txt", ".sent2.txt", ".sent1.chunk.txt", ".sent2.chunk.txt")


class Format(StrEnum):
    SEMEVAL = "semeval"
    JSONL = "jsonl"
    LINKS = "links"


def write_files(pairs: Iterable[Pair], folder: Path, stem: str, file_format: Format) -> list[Path]:
    """Write pairs that have their ids, in one pass."""
    if file_format == Format.SEMEVAL:
        return _write_semeval(pairs, [folder / (stem + ending) for ending in SEMEVAL_ENDINGS])
    if file_format == Format.JSONL:
        path = folder / f"{stem}.jsonl"
        with path.open("wb") as records:
            records.writelines(map(format_record, pairs))
    else:
        path = folder / f"{stem}.links.csv"
        with path.open("w", encoding="utf-8", newline="") as table:
            write_link_table(pairs, table)
    return [path]


def _write_semeval(pairs: Iterable[Pair], paths: list[Path]) -> list[Path]:
    with ExitStack() as stack:
        wa, sentences1, sentences2, chunked1, chunked2 = (
            stack.enter_context(path.open("w", encoding="utf-8", newline="\n")) for path in paths
        )
        for pair in pairs:
            chunks1, chunks2 = boundaries_of(pair)
            derived = not pair.chunked
            wa.write(format_pair(pair, derived=derived))
            sentences1.write(format_sentence(pair.tokens1))
            sentences2.write(format_sentence(pair.tokens2))
            chunked1.write(format_chunked(pair.tokens1, chunks1, derived=derived))
            chunked2.write(format_chunked(pair.tokens2, chunks2, derived=derived))
    return paths
