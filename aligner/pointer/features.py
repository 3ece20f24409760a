"""Pairs as the pointer network reads them: rules, and static or BERT chunk vectors (Maji et al., section 3.1)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from tokenizers import Encoding

from aligner.device import device, stack
from aligner.encoder.adapted import load_tokenizer, load_transformer
from aligner.encoder.hub import Pretrained
from aligner.errors import PairTooLong
from aligner.lexical import FEATURES, Matrix, chunk_features, membership
from aligner.parsing import load_spacy, parse
from aligner.pointer.network import Batch
from aligner.rules import R1, R2, any_rule, apply_rules
from ists.pairs import Pair
from knowledge.graph import Graph

#: The network was trained to weigh these, so a rule that is added elsewhere does not enter it.
PAPER_RULES = (R1, R2)
BERT = "google-bert/bert-base-uncased"
_PIECES_A_PASS = 1024
_COMMON_CONTENT = FEATURES.index("common_content")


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
        self._tokenizer = load_tokenizer(pretrained)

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


class Example(NamedTuple):
    """`rules` (n, m) is 1 where R1 or R2 holds, and `without_graph` is what an empty graph would leave of it."""

    pair: Pair
    x: Matrix
    y: Matrix
    rules: Matrix
    without_graph: Matrix

    def swapped(self) -> "Example":
        return Example(self.pair.swapped(), self.y, self.x, self.rules.T, self.without_graph.T)


def encode(pairs: Sequence[Pair], vectors: ChunkVectors, graph: Graph | None) -> list[Example]:
    examples = []
    for pair, (x, y), findings in zip(
        pairs, vectors(pairs), apply_rules(parse(pairs), graph, PAPER_RULES), strict=True
    ):
        # For R1, a content word is its own synonym, whether or not the graph says so.
        without_graph = np.maximum(findings[R2.name].matrix, chunk_features(pair)[:, :, _COMMON_CONTENT] > 0)
        examples.append(Example(pair, x, y, np.maximum(any_rule(findings), without_graph), without_graph))
    return examples


def batch(examples: Sequence[Example]) -> Batch:
    _, xs, ys, rules, _ = zip(*examples, strict=True)
    mask1, mask2 = (stack([np.ones(len(chunks)) for chunks in side]).bool() for side in (xs, ys))
    return Batch(stack(xs), stack(ys), stack(rules), mask1, mask2)


def _means(spans: Sequence[range], vectors: Matrix) -> Matrix:
    members = membership(spans, len(vectors))
    means: Matrix = members @ vectors / members.sum(axis=1, keepdims=True).clip(min=1)
    return means


def _ends(words: Matrix, spans: Sequence[range]) -> Matrix:
    return np.concatenate([words[[span[0] for span in spans]], words[[span[-1] for span in spans]]], axis=1)
