"""Whether a file's text is tokenised already, its pairs with their tokens, and links moved onto other tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from ists.chunks import Chunks
from ists.findings import Findings
from ists.languages import UNSPACED, Languages
from ists.limits import MAX_CHARACTERS
from ists.pairs import Pair
from ists.records import Record, as_record, texts_of
from ists.tokens import UNSPACED_SCRIPT, letters, tokenise, words_of

#: So many rows show whether a file is tokenised.
_SAMPLE = 300
#: A tokeniser sets these apart. French puts a space before ? ! : and ; too, so those tell nothing.
_APART = re.compile(r"(?<!\S)(?:[.,，。、।]|n't|'s|-[LR]RB-)(?!\S)")
_ATTACHED = re.compile(r"[^\W\d_]{2}(?:,\s|[.?!]\W?$|['’](?:s|t)\b)|\w[，。、।]")


class Tokens(StrEnum):
    GIVEN = "given"
    SPLIT = "split"


class Typed(NamedTuple):
    """A row whose sentences have no tokens yet, unless the file has them as a list."""

    id: str | None
    sentence1: str | tuple[str, ...]
    sentence2: str | tuple[str, ...]
    metadata: Mapping[str, Any]


#: Each with its line. None stands for a bad row, so that files which match by order stay in step.
Rows = Iterator[tuple[int, Typed | Pair | None]]
Located = Iterator[tuple[int, Pair | None]]
_Splitter = Callable[[str], tuple[str, ...]]


def with_tokens(
    rows: Rows, languages: Languages, told: Tokens | None, usual: Tokens | None, findings: Findings
) -> Located:
    """The way is as the user has `told` it, else as is `usual` for such files, else as the text shows it."""
    head = list(islice(rows, _SAMPLE))
    typed = [row for _, row in head if isinstance(row, Typed)]
    texts = [[text for row in typed if isinstance(text := row[side], str)] for side in (1, 2)]
    ways = [told or usual or _shown(texts, side) for side in (0, 1)]
    split1, split2 = (_splitter(way, language, told) for way, language in zip(ways, languages, strict=True))
    if not told:
        ways = [Tokens.SPLIT if _is_unspaced(" ".join(texts[side]), languages[side]) else ways[side] for side in (0, 1)]
    if head:
        findings.say(_SAID[(ways[0], ways[1]) if any(texts) or told else (Tokens.GIVEN, Tokens.GIVEN)])
    for line, row in chain(head, rows):
        if isinstance(row, Typed):
            pair_id, one, two, metadata = row
            text1, tokens1 = (one, split1(one)) if isinstance(one, str) else (" ".join(one), one)
            text2, tokens2 = (two, split2(two)) if isinstance(two, str) else (" ".join(two), two)
            yield line, Record(pair_id, tokens1, tokens2, None, None, None, metadata, (text1, text2))
        else:
            yield line, row


_SAID = {
    (Tokens.SPLIT, Tokens.SPLIT): "The text was split into tokens.",
    (Tokens.GIVEN, Tokens.GIVEN): "The tokens were kept as given.",
    (Tokens.SPLIT, Tokens.GIVEN): "Sentence 1 was split into tokens, and sentence 2's were kept as given.",
    (Tokens.GIVEN, Tokens.SPLIT): "Sentence 1's tokens were kept as given, and sentence 2 was split.",
}


def _splitter(way: Tokens, language: str, told: Tokens | None) -> _Splitter:
    def split(text: str) -> tuple[str, ...]:
        if len(text) > 2 * MAX_CHARACTERS:  # Left whole, to be refused at no cost.
            return (text,)
        raw = splitting or (not told and _is_unspaced(text, language))
        return tokenise(text, language) if raw else tuple(words_of(text))

    splitting = way == Tokens.SPLIT
    return split


def _is_unspaced(text: str, language: str) -> bool:
    """Tokens cannot be as given where the language has no spaces and no one has put any in."""
    return language in UNSPACED and len(letters(text)) > UNSPACED[language] * len(text.split())


def _shown(texts: Sequence[Sequence[str]], side: int) -> Tokens:
    """A side that shows nothing goes by the other. Where neither does, splitting changes little."""
    for sample in (texts[side], texts[1 - side]):
        apart, attached = map(sum, zip((0, 0), *map(_signs, sample), strict=True))
        if apart or attached:
            return Tokens.GIVEN if apart > 3 * attached else Tokens.SPLIT
    return Tokens.SPLIT


def _signs(text: str) -> tuple[bool, bool]:
    """Whether a sentence looks tokenised, and whether it looks raw."""
    text = text[:MAX_CHARACTERS]
    if not text.isascii() and (unspaced := [word for word in text.split() if UNSPACED_SCRIPT.match(word)]):
        segmented = len(unspaced) > 2 and sum(map(len, unspaced)) <= 4 * len(unspaced)
        return segmented, not segmented and max(map(len, unspaced)) > 4
    apart = bool(_APART.search(text))
    return apart, not apart and bool(_ATTACHED.search(text))


def split_again(pair: Pair, languages: Languages) -> Pair:
    """A pair whose tokens were given, with them split as raw text's are."""
    return on_tokens(pair, *map(tokenise, texts_of(pair), languages))


def on_tokens(pair: Pair, tokens1: Sequence[str], tokens2: Sequence[str]) -> Pair:
    """The pair with other tokens of the same sentences. Chunks and links cover the letters that they did."""
    if (pair.tokens1, pair.tokens2) == (tuple(tokens1), tuple(tokens2)):
        return pair
    record, one, two = as_record(pair), _places(pair.tokens1, tokens1), _places(pair.tokens2, tokens2)
    links = (
        replace(link, source=_moved(link.source, one), target=_moved(link.target, two)) for link in pair.links or ()
    )
    derived = record.derived_chunks
    return replace(
        record,
        tokens1=tuple(tokens1),
        tokens2=tuple(tokens2),
        chunks1=pair.chunks1 and _starts(pair.chunks1, one),
        chunks2=pair.chunks2 and _starts(pair.chunks2, two),
        links=pair.links and tuple(link for link in links if link.source or link.target),
        texts=texts_of(pair),
        derived_chunks=derived and (_starts(derived[0], one), _starts(derived[1], two)),
        confidences=tuple(
            (_moved(source, one), _moved(target, two), confidence) for source, target, confidence in record.confidences
        ),
    )


def _places(old: Sequence[str], new: Sequence[str]) -> list[range]:
    """For each old token, the new ones that share a letter with it."""
    old_ends, new_ends = ([*accumulate(len(letters(token)) for token in tokens)] for tokens in (old, new))
    last = len(new) - 1
    return [
        range(min(bisect_right(new_ends, start), last), min(bisect_right(new_ends, end - 1), last) + 1)
        if end > start
        else range(0)
        for start, end in zip((0, *old_ends), old_ends, strict=False)
    ]


def _moved(side: Iterable[int], places: Sequence[range]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(place for token in side for place in places[token]))


def _starts(chunks: Chunks, places: Sequence[range]) -> Chunks:
    return tuple(sorted({0, *(places[start].start for start in chunks)}))
