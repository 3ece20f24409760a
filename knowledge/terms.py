"""Finding terms in a sentence as people write them: of any length, inflected, and with or without dots and hyphens."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

#: From an irregular form to its dictionary forms, such as "mice" to "mouse".
Irregular = Callable[[str], Iterable[str]]

#: Marks that writers may leave out: accents, and Hebrew's and Arabic's vowels. Other scripts' marks tell words apart.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")
_INITIALS = re.compile(r"\b(?:[^\W\d]\.)+[^\W\d]\b")
#: A number or a run of letters, with the signs that tell "C++" from "C" and "CD4-" from "CD4". Or other punctuation.
_PART = re.compile(r"(?:\d+(?:\.\d+)*|[^\W\d_]+)(?:[+#]+|-(?!\S))?|[^\w\s.'/‐-―-]")
_PLURALS = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"), ("oes", "o")),
    *(("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("ae", "a"), ("i", "us"), ("a", "um"), ("a", "on")),
    *(("ses", "sis"), ("ices", "ix"), ("ices", "ex"), ("mata", "ma")),
)
_VERB_ENDINGS = (("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"))
_DOUBLED = re.compile(r"(.+([b-df-hj-np-tv-z]))\2(?:ed|ing)")
_SHORTEST_STEM = 2


class Occurrence(NamedTuple):
    """`term` stands at these tokens. It is `exact` unless a word had to be inflected."""

    term: str
    tokens: range
    exact: bool


@lru_cache(maxsize=50_000)
def parts(text: str) -> tuple[str, ...]:
    """What spellings of a term have in common: "Type-2", "type 2" and "type2" are alike, as are "U.S." and "US"."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    plain = _ACCENTS.sub("", letters)
    plain = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), plain)
    return tuple(_PART.findall(re.sub(r"'s\b", "", plain)))


def base_forms(word: str, irregular: Irregular = lambda word: ()) -> set[str]:
    """The word, and all that it might be inflected from. No part of speech is assumed, so most are not words."""
    return {word, *irregular(word), *_stems(word, _PLURALS), *_stems(word, _VERB_ENDINGS)} | {
        doubled[1] for doubled in [_DOUBLED.fullmatch(word)] if doubled
    }


def _stems(word: str, endings: Iterable[tuple[str, str]]) -> list[str]:
    return [
        word.removesuffix(ending) + base
        for ending, base in endings
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM + (ending in ("ed", "ing"))
    ]


class Terms:
    """An index of terms. One that is given in the plural is also found in the singular."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._spelt: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._beginnings: set[tuple[str, ...]] = set()
        for term in terms:
            if words := parts(term):
                plural = words[-1].endswith("s") and not words[-1].endswith(("ss", "us", "is"))
                for last in (words[-1], *(_stems(words[-1], _PLURALS) if plural else ())):
                    self._spelt[*words[:-1], last].add(term)
                self._beginnings.update(words[:length] for length in range(1, len(words)))

    def find(self, tokens: Sequence[str], irregular: Irregular = lambda word: ()) -> list[Occurrence]:
        """Every occurrence, nested ones too, in the order of the sentence. One begins and ends with a whole token."""
        split = [parts(token) for token in tokens]
        forms = [[base_forms(part, irregular) for part in token] for token in split]
        found = []
        for start in (start for start, token in enumerate(split) if token):
            paths: set[tuple[str, ...]] = {()}
            for end in range(start, len(tokens)):
                for choices in forms[end]:
                    longer = ((*path, choice) for path in paths for choice in choices)
                    paths = {path for path in longer if path in self._beginnings or path in self._spelt}
                if not paths:
                    break
                written = sum(split[start : end + 1], ())
                terms = {term for path in paths for term in self._spelt.get(path, ())} if split[end] else set()
                found += [Occurrence(term, range(start, end + 1), parts(term) == written) for term in sorted(terms)]
        return found


def outermost(occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """Those that lie within no longer one: "heart attack", and not its "heart"."""
    spans = {(each.tokens.start, each.tokens.stop) for each in occurrences}
    inner = {(a, b) for a, b in spans for c, d in spans if c <= a and b <= d and b - a < d - c}
    return [each for each in occurrences if (each.tokens.start, each.tokens.stop) not in inner]
