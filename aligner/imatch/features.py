"""Features F1 to F12 of two phrases (Tekumalla and Sharmistha, table 1), and their unigrams and bigrams."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from aligner import lexical
from aligner.lexical import Matrix, Phrases, best_match, is_content, is_punctuation, membership, normalise
from aligner.parsing import ParsedPair
from ists.pairs import Pair
from knowledge import edges
from knowledge.graph import Graph
from knowledge.lexicon import Lexicon
from knowledge.sources import WORDNET

#: Coarse parts of speech and dependency roles, which the paper does not use.
_TAGS = {"VERB": "verb", "AUX": "auxiliary", "NOUN": "noun", "PROPN": "name", "ADP": "preposition", "ADJ": "adjective"}
_ROLES = {"nsubj": "subject", "nsubjpass": "subject", "dobj": "object", "pobj": "oblique", "ROOT": "root"}
_GRAMMAR = tuple(dict.fromkeys((*_TAGS.values(), *_ROLES.values())))

#: The features that need the graph.
KNOWLEDGE = ("related", "antonyms", "hyponym1", "hyponym2", "path_similarity", "ppdb", "has_wordnet")
#: The last axis of `Comparison.features`. F1, F6 to F8, F11 and F12 are among the features of spelling.
FEATURES = (
    *lexical.FEATURES,
    "related",  # F2
    "antonyms",  # F3
    "hyponym1",  # F4
    "hyponym2",
    "path_similarity",  # F5
    "ppdb",  # F9
    "vectors",  # F10
    "word_vectors1",
    "word_vectors2",
    "synonyms1",
    "synonyms2",
    "closest_words",
    "has_wordnet",
    "same_grammar",
    *(f"{name}{side}" for side in (1, 2) for name in _GRAMMAR),
)
COLUMNS = {name: column for column, name in enumerate(FEATURES)}
#: What the lexicon can say of a word of sentence 1 and a word of sentence 2.
RELATIONS = ("synonym", "related", "antonym", "hyponym", "hypernym", "path", "ppdb")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`terms` are the lemmas to look up, and are empty for function words. The matrices have a row a token."""

    words: tuple[str, ...]
    terms: tuple[str, ...]
    vectors: Matrix
    grammar: Matrix


@dataclass(frozen=True, slots=True)
class Comparison:
    """A pair compared word by word. `relations` has a (tokens 1, tokens 2) matrix for each of `RELATIONS`."""

    pair: Pair
    first: Sentence
    second: Sentence
    relations: dict[str, Matrix]
    has_wordnet: bool

    def features(self, phrases1: Phrases, phrases2: Phrases) -> Matrix:
        """(phrases 1, phrases 2, FEATURES)."""
        content1, content2 = _content(self.first, phrases1), _content(self.second, phrases2)
        size1, size2 = content1.sum(axis=1)[:, None], content2.sum(axis=1)[None, :]
        size = np.maximum(size1 + size2, 1)

        def both_ways(words: Matrix) -> tuple[Matrix, Matrix]:
            return best_match(words, content1, content2), best_match(words.T, content2, content1).T

        def share(relation: str) -> Matrix:
            forward, backward = both_ways(self.relations[relation])
            mean: Matrix = (forward * size1 + backward * size2) / size
            return mean

        def total(relation: str) -> Matrix:
            return content1 @ self.relations[relation] @ content2.T

        alike = np.maximum(self.first.vectors @ self.second.vectors.T, self.relations["synonym"])
        closest = (alike[:, None, :] * content2).max(axis=2)
        grammar1, grammar2 = _grammar(self.first, phrases1), _grammar(self.second, phrases2)
        columns = (
            share("related"),
            share("antonym"),
            total("hyponym") > 0,
            total("hypernym") > 0,
            total("path") / size,
            total("ppdb"),
            _phrase_vectors(self.first, phrases1) @ _phrase_vectors(self.second, phrases2).T,
            *both_ways(alike),
            *both_ways(self.relations["synonym"]),
            (content1[:, :, None] * closest).max(axis=1),
            self.has_wordnet,
            _unit(grammar1) @ _unit(grammar2).T,
            *grammar1.T[:, :, None],
            *grammar2.T[:, None, :],
        )
        spelling = lexical.phrase_features(self.pair.tokens1, self.pair.tokens2, phrases1, phrases2)
        return np.concatenate([spelling, np.stack(np.broadcast_arrays(*columns), axis=2)], axis=2, dtype=np.float32)

    def ngrams(self, phrase1: Sequence[int], phrase2: Sequence[int]) -> set[str]:
        """Both phrases' unigrams and bigrams, each marked as sentence 1's alone, sentence 2's alone, or shared."""
        one, two = _ngrams(self.first, phrase1), _ngrams(self.second, phrase2)
        return {
            f"{side} {ngram}"
            for side, found in (("1", one - two), ("2", two - one), ("=", one & two))
            for ngram in found
        }


def compare(batch: Sequence[ParsedPair], graph: Graph | None) -> list[Comparison]:
    """Everything about the batch's words that needs spaCy or the graph, which is asked once."""
    sentences = [(_sentence(parsed.doc1), _sentence(parsed.doc2)) for parsed in batch]
    lexicon = Lexicon(graph, {term for both in sentences for sentence in both for term in sentence.terms if term})
    relate = _relating(lexicon)
    has_wordnet = graph is not None and WORDNET in graph.sources()
    comparisons = []
    for parsed, (first, second) in zip(batch, sentences, strict=True):
        table = np.array([[relate(one, two) for two in second.terms] for one in first.terms], dtype=np.float32)
        relations = dict(zip(RELATIONS, np.moveaxis(table, 2, 0), strict=True))
        comparisons.append(Comparison(parsed.pair, first, second, relations, has_wordnet))
    return comparisons


def _relating(lexicon: Lexicon) -> Callable[[str, str], tuple[float, ...]]:
    """A function from two terms to their `RELATIONS`."""

    @cache
    def around(term: str) -> tuple[frozenset[str], frozenset[str], frozenset[str], frozenset[str]]:
        synonyms, hypernyms = lexicon.synonyms(term) | {term}, lexicon.hypernyms(term)
        near = synonyms | hypernyms | lexicon.hyponyms(term) | lexicon.similar_tos(term)
        return synonyms, hypernyms, near, lexicon.antonyms(term)

    @cache
    def relate(one: str, two: str) -> tuple[float, ...]:
        if not (one and two):
            return (0.0,) * len(RELATIONS)
        (synonyms, above1, near, antonyms), above2 = around(one), around(two)[1]
        path = 1.0 if one == two else lexicon.path_similarity(one, two)
        return (
            two in synonyms,
            two in near,
            two in antonyms,
            two in above1,
            one in above2,
            path,
            lexicon.ppdb_score(one, two),
        )

    return relate


def _sentence(doc: Doc) -> Sentence:
    words = tuple(normalise(token.text) for token in doc)
    terms = tuple(
        edges.normalise(normalise(token.lemma_)) if is_content(word) else ""
        for token, word in zip(doc, words, strict=True)
    )
    vocabulary = doc.vocab
    forms = (word if vocabulary.has_vector(word) else token.text for token, word in zip(doc, words, strict=True))
    vectors = np.array([vocabulary.get_vector(form) for form in forms], dtype=np.float32)
    grammar = [[name in (_TAGS.get(token.pos_), _ROLES.get(token.dep_)) for name in _GRAMMAR] for token in doc]
    return Sentence(words, terms, _unit(vectors), np.array(grammar, dtype=np.float32))


def _grammar(sentence: Sentence, phrases: Phrases) -> Matrix:
    return (membership(phrases, len(sentence.words)) @ sentence.grammar > 0).astype(np.float32)


def _content(sentence: Sentence, phrases: Phrases) -> Matrix:
    return membership(phrases, len(sentence.terms)) * np.array([bool(term) for term in sentence.terms], np.float32)


def _phrase_vectors(sentence: Sentence, phrases: Phrases) -> Matrix:
    """Function words count for little: their vectors are all alike, and would make any two phrases look so."""
    weights = [1 if is_content(word) else 0 if is_punctuation(word) else 0.1 for word in sentence.words]
    return _unit(membership(phrases, len(weights)) * np.array(weights, dtype=np.float32) @ sentence.vectors)


def _unit(vectors: Matrix) -> Matrix:
    unit: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit


def _ngrams(sentence: Sentence, phrase: Sequence[int]) -> set[str]:
    words = [sentence.words[token] for token in phrase]
    return {*words, *map(" ".join, pairwise(words))}
