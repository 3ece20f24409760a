"""A table with a row for each link, safe to open in a spreadsheet."""

import csv
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from ists.pairs import Pair
from ists.wa import format_score, format_side

HEADER = ("id", "text1", "text2", "type", "score", "modifiers", "tokens1", "tokens2", "sentence1", "sentence2")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def start_table(stream: TextIO, header: Iterable[str]) -> Callable[[Iterable[Iterable[object]]], None]:
    """Begin a CSV file for spreadsheets. Gives a function that adds rows, whose text must be `inert`."""
    stream.write("\ufeff")  # Without a byte-order mark, Excel reads UTF-8 as Windows-1252.
    # Every cell is quoted, so that no semicolon starts a new cell where that is the spreadsheet's delimiter.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    return writer.writerows


def link_rows(pair: Pair) -> Iterator[tuple[str, ...]]:
    pair_id, *sentences = map(inert, (pair.id or "", " ".join(pair.tokens1), " ".join(pair.tokens2)))
    for link in pair.links or ():
        yield (
            pair_id,
            inert(" ".join([pair.tokens1[token] for token in link.source])),
            inert(" ".join([pair.tokens2[token] for token in link.target])),
            inert(link.type),
            format_score(link.score),
            inert(" ".join(link.modifiers)),
            format_side(link.source),
            format_side(link.target),
            *sentences,
        )


def inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if text[:1].isspace() or text.startswith(_FORMULA_STARTS) else text
