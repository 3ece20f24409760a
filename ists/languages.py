"""The languages of a pair's two sentences: their codes and names, and noticing text that is in another."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from ists.errors import quoted, refusal
from ists.pairs import Pair

#: ISO 639-1 codes, of sentence 1 and of sentence 2.
Languages = tuple[str, str]

ENGLISH: Languages = ("en", "en")
#: So many pairs show what language a file is in.
SAMPLE = 50
#: Languages that put no space between words, each with more characters than its words have on average.
UNSPACED = {"ja": 4, "zh": 4, "km": 8, "lo": 8, "my": 8, "th": 8}
_ENGLISH_WORDS = frozenset(
    [
        "after",
        "and",
        "are",
        "at",
        "been",
        "for",
        "from",
        "has",
        "have",
        "his",
        "in",
        "is",
        "it",
        "not",
        "of",
        "on",
        "she",
        "that",
        "the",
        "they",
        "this",
        "to",
        "was",
        "were",
        "with",
    ]
)
#: Fewer bytes than this are not plainly in any language.
_LEAST_BYTES = 40
#: The language that was found must be this likely, and so many times as likely as the one that was named.
_LIKELY, _ODDS = 0.5, 1000


@cache
def language_names() -> Mapping[str, str]:
    """By code, in the order of their English names."""
    from babel import Locale

    named = {str(code): str(name) for code, name in Locale("en").languages.items() if len(code) == 2}
    return dict(sorted(named.items(), key=lambda each: each[1]))


def languages_from(first: str, second: str) -> Languages:
    codes = first.strip().lower(), second.strip().lower()
    for code in codes if codes != ENGLISH else ():
        if code not in language_names():
            raise refusal("", f"{quoted(code)} is not a language's ISO 639-1 code, such as en, es or zh.")
    return codes


def strange_languages(pairs: Sequence[Pair], languages: Languages) -> Iterator[str]:
    """A sentence for each side whose text is plainly not in its language."""
    for side, code in enumerate(languages):
        text = " ".join(" ".join((pair.tokens1, pair.tokens2)[side]) for pair in pairs[:SAMPLE])
        if len(text.encode()) < _LEAST_BYTES or (code == "en" and _is_plain_english(text)):
            continue
        chances = dict(_identifier().rank(text))
        found = max(chances, key=chances.__getitem__)
        if found in language_names() and chances[found] >= max(_LIKELY, _ODDS * chances.get(code, 1)):
            names = language_names()
            yield f"Sentence {side + 1} looks like {names[found]} ({found}), not {names[code]} ({code})."


def _is_plain_english(text: str) -> bool:
    """The usual case, which is spared the half second that the identifier takes to load."""
    words = text.lower().split()
    found = [word for word in words if word in _ENGLISH_WORDS]
    return len({*found}) >= 3 and len(found) > len(words) / 20


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
