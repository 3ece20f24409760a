"""Chunk representations, from static vectors or a frozen BERT (Maji et al., section 3.1)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer

from aligner.device import device
from aligner.encoder import load_transformer
from aligner.errors import PairTooLong
from aligner.hub import Pretrained
from aligner.lexical import Matrix, membership
from aligner.parsing import load_spacy
from ists.pairs import Pair

BERT = "google-bert/bert-base-uncased"
_PIECES_A_PASS = 1024


class ChunkVectors(Protocol):
    width: int

    def __call__(self, pairs: Sequence[Pair]) -> list[tuple[Matrix, Matrix]]:
        """For each pair, (n, width) and (m, width). Every chunk gets a vector, aligned or not."""


class StaticVectors:
    """The mean of a chunk's word vectors. spaCy's stand in for GloVe."""

    def __init__(self) -> None:
        self._vocabulary = load_spacy().vocab
        self.width: int = self._vocabulary.vectors_length

    def __call__(self, pairs: Sequence[Pair]) -> list[tuple[Matrix, Matrix]]:
        return [(self._chunks(pair.tokens1, pair.spans1), self._chunks(pair.tokens2, pair.spans2)) for pair in pairs]

    def _chunks(self, tokens: Sequence[str], spans: Sequence[range]) -> Matrix:
        words = np.array([self._vocabulary.get_vector(token.lower()) for token in tokens], dtype=np.float32)
        return _means(spans, words)


class BertVectors:
    """A chunk's first and last word side by side. A word is its pieces' mean, summed over the last four layers."""

    def __init__(self, pretrained: Pretrained) -> None:
        self._model = load_transformer(pretrained).to(device()).eval()
        self.width: int = 2 * self._model.config.hidden_size
        self._max_pieces = self._model.config.max_position_embeddings - 2
        self._tokenizer = Tokenizer.from_file(str(pretrained.folder() / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # "[SEP]" in a user's sentence is text, not a separator.
        self._tokenizer.encode_special_tokens = True

    def __call__(self, pairs: Sequence[Pair]) -> list[tuple[Matrix, Matrix]]:
        sentences = {tokens: self._pieces(tokens, pair) for pair in pairs for tokens in (pair.tokens1, pair.tokens2)}
        words = self._words(sentences)
        return [(_ends(words[p.tokens1], p.spans1), _ends(words[p.tokens2], p.spans2)) for p in pairs]

    def _pieces(self, tokens: tuple[str, ...], pair: Pair) -> Encoding:
        encoding = self._tokenizer.encode(list(tokens), is_pretokenized=True)
        if len(encoding) > self._max_pieces:
            reason = f"a sentence has {len(encoding)} word pieces, and the encoder reads {self._max_pieces}"
            raise PairTooLong(pair.id, reason)
        return encoding

    @torch.inference_mode()
    def _words(self, sentences: dict[tuple[str, ...], Encoding]) -> dict[tuple[str, ...], Matrix]:
        """Sentences of one length run together, so that none is padded."""
        by_length = defaultdict(list)
        for tokens, encoding in sentences.items():
            by_length[len(encoding)].append(tokens)
        words = {}
        for length, alike in by_length.items():
            rows = max(1, _PIECES_A_PASS // length)
            for some in (alike[start : start + rows] for start in range(0, len(alike), rows)):
                ids = torch.tensor([sentences[tokens].ids for tokens in some], device=device())
                layers = self._model(input_ids=ids, output_hidden_states=True).hidden_states[-4:]
                for tokens, pieces in zip(some, torch.stack(layers).sum(dim=0).cpu().numpy(), strict=True):
                    places = (sentences[tokens].word_to_tokens(word) or (0, 0) for word in range(len(tokens)))
                    words[tokens] = _means([range(*place) for place in places], pieces)
        return words


def _means(spans: Sequence[range], vectors: Matrix) -> Matrix:
    members = membership(spans, len(vectors))
    means: Matrix = members @ vectors / members.sum(axis=1, keepdims=True).clip(min=1)
    return means


def _ends(words: Matrix, spans: Sequence[range]) -> Matrix:
    return np.concatenate([words[[span[0] for span in spans]], words[[span[-1] for span in spans]]], axis=1)
