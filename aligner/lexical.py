"""Word normalisation, and the features of two phrases that need nothing but their spelling.

F-numbers name the features of Tekumalla and Sharmistha (2016), table 1. A phrase is any sequence of
token indices: a chunk, or several chunks joined.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ists.pairs import Pair

Matrix = NDArray[np.float32]
Phrases = Sequence[Sequence[int]]

#: The last axis of `phrase_features`. A name that ends in 1 or 2 looks from that sentence's side.
FEATURES = (
    "same",
    "common_words",  # F1
    "covered1",
    "covered2",
    "common_content",
    "content_covered1",
    "content_covered2",
    "same_last_word",
    "edit1",  # F8
    "edit2",
    "content_edit1",
    "content_edit2",
    "bigrams",  # F11
    "letter_trigrams",
    "number1",  # F6
    "number2",
    "same_number",
    "negation_differs",  # F7
    "length_difference",  # F12, over the two lengths' sum
    "has_content1",
    "has_content2",
    "punctuation1",
    "punctuation2",
    "distance",
)

NEGATIONS = frozenset({"not", "never", "no", "cannot"})
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a an the this that these those some its his her their my your our 's of in on at to for from by with as into
        onto over under near and or but is are was were be been being am has have had do does did will would it there
        which who while""",
    )
)

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_SAME_AS = {
    **{word: str(value) for value, word in enumerate(_NUMBER_WORDS.split())},
    "twenty": "20",
    "thirty": "30",
    "forty": "40",
    "fifty": "50",
    "hundred": "100",
    "n't": "not",
    "nt": "not",
    "'re": "are",
    "'m": "am",
    "'ve": "have",
    "'ll": "will",
    "us": "usa",
    "&": "and",
    "%": "percent",
    "pct": "percent",
    "bn": "billion",
    "mln": "million",
    "govt": "government",
    "gov't": "government",
    "vs": "versus",
    "grey": "gray",
}
_INITIALS = re.compile(r"(?:[a-z]\.)+[a-z]\.?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


@lru_cache(maxsize=50_000)
def normalise(word: str) -> str:
    """One form for a word's spellings: `U.S.`, `US` and `USA` are `usa`, `Two` is `2`, `Café` is `cafe`."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'"))
    form = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if _INITIALS.fullmatch(form):
        form = form.replace(".", "")
    form = _THOUSANDS.sub("", form.rstrip(".,:;!?") or form)
    return _SAME_AS.get(form, form)


def is_punctuation(word: str) -> bool:
    return not any(letter.isalnum() for letter in word)


def is_number(word: str) -> bool:
    """Whether a normalised word holds a digit."""
    return any(letter.isdigit() for letter in word)


def is_content(word: str) -> bool:
    """Whether a normalised word is neither a function word nor punctuation."""
    return word not in FUNCTION_WORDS and not is_punctuation(word)


def membership(phrases: Phrases, length: int) -> Matrix:
    """(phrases, tokens): 1 where a token is in a phrase."""
    members = np.zeros((len(phrases), length), dtype=np.float32)
    members.put([row * length + token for row, phrase in enumerate(phrases) for token in phrase], 1)
    return members


def best_match(similarity: Matrix, members1: Matrix, members2: Matrix) -> Matrix:
    """(phrases 1, phrases 2): the mean, over the first phrase's words, of each one's best match in the second.

    `similarity` is (tokens 1, tokens 2) and not negative; the members are as from `membership`.
    """
    best = (similarity[:, None, :] * members2[None, :, :]).max(axis=2, initial=0)
    return _ratio(members1 @ best, members1.sum(axis=1, keepdims=True))


def chunk_features(pair: Pair) -> Matrix:
    """(chunks 1, chunks 2, FEATURES) for a chunked pair."""
    return phrase_features(pair.tokens1, pair.tokens2, pair.spans1, pair.spans2)


def phrase_features(tokens1: Sequence[str], tokens2: Sequence[str], phrases1: Phrases, phrases2: Phrases) -> Matrix:
    """(phrases 1, phrases 2, FEATURES), each between -1 and 1."""
    one, two = _Side(tokens1, phrases1), _Side(tokens2, phrases2)
    edit = process.cdist(one.words, two.words, scorer=Levenshtein.normalized_similarity, dtype=np.float32)
    common, size1, size2 = _shared(one.phrases, two.phrases)
    content, content1, content2 = _shared(one.only(one.content), two.only(two.content))
    numbers, numbers1, numbers2 = _shared(one.only(one.numbers), two.only(two.numbers))
    length1, length2 = one.members.sum(axis=1)[:, None], two.members.sum(axis=1)[None, :]
    columns = (
        _shared([[phrase] for phrase in one.phrases], [[phrase] for phrase in two.phrases])[0],
        _ratio(2 * common, size1 + size2),
        _ratio(common, size1),
        _ratio(common, size2),
        _ratio(2 * content, content1 + content2),
        _ratio(content, content1),
        _ratio(content, content2),
        _shared([phrase[-1:] for phrase in one.phrases], [phrase[-1:] for phrase in two.phrases])[0],
        best_match(edit, one.members, two.members),
        best_match(edit.T, two.members, one.members).T,
        best_match(edit, one.content, two.content),
        best_match(edit.T, two.content, one.content).T,
        _cosine([pairwise(phrase) for phrase in one.phrases], [pairwise(phrase) for phrase in two.phrases]),
        _cosine([_trigrams(phrase) for phrase in one.phrases], [_trigrams(phrase) for phrase in two.phrases]),
        numbers1 > 0,
        numbers2 > 0,
        numbers > 0,
        one.negated[:, None] != two.negated[None, :],
        _ratio(length1 - length2, length1 + length2),
        content1 > 0,
        content2 > 0,
        length1 == 0,
        length2 == 0,
        np.abs(one.position[:, None] - two.position[None, :]),
    )
    features = np.empty((len(phrases1), len(phrases2), len(FEATURES)), dtype=np.float32)
    for number, column in enumerate(columns):
        features[:, :, number] = column
    return features


class _Side:
    """One sentence's phrases. Punctuation belongs to none of them."""

    def __init__(self, tokens: Sequence[str], phrases: Phrases) -> None:
        self.words = [normalise(token) for token in tokens]
        everything = membership(phrases, len(tokens))
        self.members = everything * np.array([not is_punctuation(word) for word in self.words], dtype=np.float32)
        self.content = everything * np.array([is_content(word) for word in self.words], dtype=np.float32)
        self.numbers = everything * np.array([is_number(word) for word in self.words], dtype=np.float32)
        self.phrases = self.only(self.members)
        self.negated = np.array([not NEGATIONS.isdisjoint(phrase) for phrase in self.phrases])
        self.position = np.array([(sum(phrase) / len(phrase) + 0.5) / len(tokens) for phrase in phrases])

    def only(self, members: Matrix) -> list[tuple[str, ...]]:
        return [tuple(word for word, kept in zip(self.words, row, strict=True) if kept) for row in members.tolist()]


def _trigrams(words: Sequence[str]) -> list[str]:
    text = f" {' '.join(words)} "
    return [text[start : start + 3] for start in range(len(text) - 2)]


def _shared(bags1: Sequence[Iterable[Hashable]], bags2: Sequence[Iterable[Hashable]]) -> tuple[Matrix, Matrix, Matrix]:
    """How many distinct items each two bags share, then the bags' sizes as a column and as a row."""
    numbers: dict[Hashable, int] = {}
    numbered = [[numbers.setdefault(item, len(numbers)) for item in bag] for bag in (*bags1, *bags2)]
    members = membership(numbered, len(numbers))
    first, second = members[: len(bags1)], members[len(bags1) :]
    return first @ second.T, first.sum(axis=1)[:, None], second.sum(axis=1)[None, :]


def _cosine(bags1: Sequence[Iterable[Hashable]], bags2: Sequence[Iterable[Hashable]]) -> Matrix:
    shared, size1, size2 = _shared(bags1, bags2)
    return _ratio(shared, np.sqrt(size1 * size2))


def _ratio(part: Matrix, whole: Matrix) -> Matrix:
    """`part / whole` for counts: where the whole is 0, so is the part."""
    return (part / np.maximum(whole, 1)).astype(np.float32, copy=False)
