"""More kinds of pair than English gold has, made from it with their links intact."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from torch.nn.functional import normalize

from aligner.encoder.multilingual import MultilingualEncoder
from benchmarks.words_data import WORDS
from ists.links import Link
from ists.pairs import Pair

#: From an English word to words that mean about the same in some other script or with accents.
Dictionary = Mapping[str, Sequence[str]]

_SCRIPTS = ("CYRILLIC", "ARABIC", "GREEK", "HEBREW", "HANGUL", "LATIN")
_LEAST_COSINE = 0.22
_ENDINGS = frozenset(
    [
        "the",
        "a",
        "an",
        "of",
        "in",
        "to",
        "on",
        "for",
        "with",
        "at",
        "by",
        "from",
        "is",
        "are",
        "was",
        "were",
        "has",
        "have",
        "had",
        "will",
        "be",
        "been",
        "its",
        "his",
        "her",
        "their",
        "not",
    ]
)


def dictionaries(encoder: MultilingualEncoder, pairs: Iterable[Pair]) -> list[Dictionary]:
    """The encoder's own embeddings put a word near its translations."""
    vocabulary, table = encoder.tokenizer.get_vocab(), encoder.model.get_input_embeddings().weight
    english = sorted(
        {
            word
            for pair in pairs
            for word in map(str.lower, pair.tokens1 + pair.tokens2)
            if word.isalpha() and word in vocabulary
        }
    )
    foreign = defaultdict(list)
    for word in sorted(vocabulary):
        if word.isalpha() and not word.isascii() and word == word.lower():
            foreign[unicodedata.name(word[0], "?").split()[0]].append(word)
    found: list[Dictionary] = []
    for words in (foreign[script] for script in _SCRIPTS):
        one, two = (table[[vocabulary[word] for word in some]] for some in (english, words))
        cosines, places = (normalize(one - one.mean(0)) @ normalize(two - two.mean(0)).T).topk(2)
        near = (zip(*row, strict=True) for row in zip(cosines.tolist(), places.tolist(), strict=True))
        found.append(
            {
                word: [words[at] for cosine, at in row if cosine > _LEAST_COSINE]
                for word, row in zip(english, near, strict=True)
            }
        )
    return found


def translated(pair: Pair, dictionary: Dictionary, dice: random.Random) -> Pair:
    """One sentence word for word, so that no link can lean on two words being spelt alike."""
    pair = pair.swapped() if dice.random() < 0.5 else pair
    return replace(pair, tokens2=tuple(dice.choice(dictionary.get(word.lower()) or [word]) for word in pair.tokens2))


def agglutinated(pair: Pair, dice: random.Random) -> Pair:
    """Some function words of sentence 2 are one unit with the word after them, as in Hungarian or Arabic."""
    tokens = pair.tokens2
    joins = (
        j > 0 and tokens[j - 1] in _ENDINGS and tokens[j].isalpha() and dice.random() < 0.6 for j in range(len(tokens))
    )
    return replace(pair, chunks2=tuple(j for j, joined in enumerate(joins) if not joined))


def copied(pair: Pair) -> Pair:
    links = tuple(Link((i,), (i,), WORDS.default) for i in range(len(pair.tokens1)))
    return Pair(pair.id, pair.tokens1, pair.tokens1, links=links).by_word()


def abridged(pair: Pair, other: Pair, dice: random.Random) -> Pair:
    """Sentence 2 loses a run of words, and may get some of another pair's there, as when text is simplified."""
    length = dice.randint(2, max(2, len(pair.tokens2) // 2))
    start, borrowed = dice.randint(0, max(0, len(pair.tokens2) - length - 1)), dice.randrange(len(other.tokens1))
    new = other.tokens1[borrowed : borrowed + dice.choice([0, 0, dice.randint(2, 8)])]
    places = {
        j: j if j < start else j - length + len(new) for j in range(len(pair.tokens2)) if not 0 <= j - start < length
    }
    links = tuple(
        replace(link, target=(places[link.target[0]],)) for link in pair.links or () if link.target[0] in places
    )
    return Pair(
        pair.id, pair.tokens1, (*pair.tokens2[:start], *new, *pair.tokens2[start + length :]), links=links
    ).by_word()
