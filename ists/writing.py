"""Writing a data set as files."""

from collections.abc import Iterable
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path

from ists import pharaoh
from ists.bitext import format_bitext
from ists.errors import refusal
from ists.jsonl import format_record
from ists.lines import format_chunked, format_sentence
from ists.linktable import write_link_table
from ists.pairs import Pair
from ists.records import boundaries_of
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL
from ists.wa import fits_wa, format_pair

SEMEVAL_ENDINGS = (".wa", ".sent1.txt", ".sent2.txt", ".sent1.chunk.txt", ".sent2.chunk.txt")
PHARAOH_ENDINGS = (pharaoh.SUFFIX, ".src-tgt")


class Format(StrEnum):
    SEMEVAL = "semeval"
    PHARAOH = "pharaoh"
    JSONL = "jsonl"
    LINKS = "links"

    def holds(self, scheme: Scheme) -> bool:
        if self == Format.SEMEVAL:
            return fits_wa(scheme)
        return self != Format.PHARAOH or pharaoh.holds(scheme)

    def check(self, scheme: Scheme) -> None:
        if not self.holds(scheme):
            others = " or ".join(formats_for(scheme))
            raise refusal("", f"The format {self} cannot hold the scheme {scheme.name}. Use {others}.")


def formats_for(scheme: Scheme) -> list[Format]:
    """The usual one first."""
    return [each for each in Format if each.holds(scheme)]


def write_files(
    pairs: Iterable[Pair], folder: Path, stem: str, file_format: Format, scheme: Scheme = SEMEVAL
) -> list[Path]:
    """Write pairs that have their ids, in one pass."""
    file_format.check(scheme)
    if file_format == Format.SEMEVAL:
        return _write_semeval(pairs, [folder / (stem + ending) for ending in SEMEVAL_ENDINGS])
    if file_format == Format.PHARAOH:
        return _write_pharaoh(pairs, [folder / (stem + ending) for ending in PHARAOH_ENDINGS], scheme)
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


def _write_pharaoh(pairs: Iterable[Pair], paths: list[Path], scheme: Scheme) -> list[Path]:
    with ExitStack() as stack:
        links, sentences = (stack.enter_context(path.open("w", encoding="utf-8", newline="\n")) for path in paths)
        for pair in pairs:
            links.write(pharaoh.format_links(pair.links or (), scheme))
            sentences.write(format_bitext(pair))
    return paths
