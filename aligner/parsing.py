"""spaCy's tags, lemmas, dependency trees and word vectors, on a pair's own tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from aligner.spacy_model import ensure_spacy_model
from ists.pairs import Pair


@dataclass(frozen=True, slots=True)
class ParsedPair:
    """`doc1[i]` is `pair.tokens1[i]`. Parses do not depend on chunks, so `pair` may be replaced by a chunked one."""

    pair: Pair
    doc1: Doc
    doc2: Doc

    def swapped(self) -> "ParsedPair":
        return ParsedPair(self.pair.swapped(), self.doc2, self.doc1)


@cache
def load_spacy() -> Language:
    nlp = spacy.load(ensure_spacy_model(), exclude=["ner", "senter"])
    encoder: Any = nlp.get_pipe("tok2vec")
    # NumPy's matrix products are faster than those of the BLIS that spaCy brings.
    for layer in encoder.model.walk():
        layer.ops = NumpyOps(use_blis=False)
    return nlp


def irregular(word: str) -> list[str]:
    """The dictionary forms of an irregular noun or verb, whichever of the two it is here."""
    return [form for table in _exceptions() for form in table.get(word, ())]


@cache
def _exceptions() -> list[Mapping[str, list[str]]]:
    lemmatizer: Any = load_spacy().get_pipe("lemmatizer")
    return [lemmatizer.lookups.get_table("lemma_exc")[tag] for tag in ("noun", "verb")]


def parse(pairs: Sequence[Pair]) -> list[ParsedPair]:
    """A sentence that occurs more than once is parsed once, and its `Doc` is shared."""
    nlp = load_spacy()
    sentences = list(dict.fromkeys(tokens for pair in pairs for tokens in (pair.tokens1, pair.tokens2)))
    # Without these marks the parser may cut a headline into several trees.
    unparsed = (
        Doc(nlp.vocab, words=list(tokens), sent_starts=[i == 0 for i in range(len(tokens))]) for tokens in sentences
    )
    docs = dict(zip(sentences, nlp.pipe(unparsed, batch_size=128), strict=True))
    return [ParsedPair(pair, docs[pair.tokens1], docs[pair.tokens2]) for pair in pairs]
