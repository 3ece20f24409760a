"""New pairs without gold, put together from the sentences and chunks of given ones, for teachers to label."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from aligner.lexical import FUNCTION_WORDS
from ists.pairs import MAX_TOKENS, Pair

Chunk = tuple[str, ...]
Sentence = tuple[Chunk, ...]

#: A sentence gives way to one of this many that are most like it.
_NEIGHBOURS = 8
#: How often a sentence does so, and how often a chunk is replaced by one that shares a word with it, or is dropped.
_EXCHANGED, _REPLACED, _DROPPED = 0.35, 0.15, 0.05
#: Few pairs allow few new ones, so drawing stops after this many tries for each that is wanted.
_TRIES = 5


def recombined(pairs: Sequence[Pair], count: int, seed: int) -> list[Pair]:
    """Up to `count` chunked pairs that differ from each other and from `pairs`, which must be chunked."""
    given = [_sentences(pair) for pair in pairs]
    sentences = sorted({sentence for both in given for sentence in both})
    neighbours = _neighbours(sentences)
    chunks_with = defaultdict(list)
    for chunk in sorted({chunk for sentence in sentences for chunk in sentence}):
        for word in _words(chunk):
            chunks_with[word].append(chunk)
    dice = random.Random(seed)

    def varied(sentence: Sentence) -> Sentence:
        if dice.random() < _EXCHANGED:
            return dice.choice(neighbours[sentence])
        kept = [chunk for chunk in sentence if dice.random() > _DROPPED] or sentence
        return tuple(dice.choice(chunks_with[dice.choice(_words(c))]) if dice.random() < _REPLACED else c for c in kept)

    seen, made = set(map(frozenset, given)), list[Pair]()
    for _ in range(_TRIES * count):
        one, other = map(varied, dice.choice(given))
        fits = all(sum(map(len, sentence)) <= MAX_TOKENS for sentence in (one, other))
        if fits and one != other and (both := frozenset((one, other))) not in seen:
            seen.add(both)
            made.append(pair_of(one, other))
        if len(made) == count:
            break
    return made


def pair_of(*sentences: Sequence[Sequence[str]]) -> Pair:
    """The pair whose two sentences have these chunks."""
    tokens1, tokens2 = (tuple(word for chunk in sentence for word in chunk) for sentence in sentences)
    chunks1, chunks2 = ((0, *accumulate(map(len, sentence[:-1]))) for sentence in sentences)
    return Pair(None, tokens1, tokens2, chunks1, chunks2)


def _sentences(pair: Pair) -> list[Sentence]:
    sides = (pair.tokens1, pair.spans1), (pair.tokens2, pair.spans2)
    return [tuple(tokens[span.start : span.stop] for span in spans) for tokens, spans in sides]


def _words(chunk: Chunk) -> list[str]:
    """Its content words or, with none, all of them."""
    words = [word.lower() for word in chunk]
    return [word for word in words if word not in FUNCTION_WORDS and word[0].isalnum()] or words


def _neighbours(sentences: Sequence[Sentence]) -> dict[Sentence, list[Sentence]]:
    vectors = TfidfVectorizer(analyzer=lambda sentence: _words(sum(sentence, ()))).fit_transform(sentences)
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS + 1, len(sentences)), metric="cosine").fit(vectors)
    nearest = search.kneighbors(vectors, return_distance=False)
    return {sentence: [sentences[i] for i in row] for sentence, row in zip(sentences, nearest, strict=True)}
