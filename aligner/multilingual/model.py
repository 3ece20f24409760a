"""The multilingual aligner's steps in order, and its model folder."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
from torch import Tensor

from aligner.base import SchemeAligner
from aligner.catalog import MULTILINGUAL, read_config
from aligner.chunker import Chunked
from aligner.encoder.hub import Pretrained
from aligner.encoder.multilingual import MultilingualEncoder, Reading
from aligner.folders import load_weights, save_weights, write_config
from aligner.labelling.head import LabelHead
from aligner.labelling.suggesting import relabelled, semeval_labels
from aligner.lexical import Matrix
from aligner.multilingual.decoding import decoded
from aligner.multilingual.features import LAYERS, example, word_vectors
from aligner.multilingual.network import Network, Shape, believe
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import UNLABELLED, Scheme
from ists.scheme_files import SEMEVAL
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph

#: The head that gives SemEval types in any language, from which a scheme's labels can start.
TYPES = "types"
#: The encoder is frozen, so all of a worker's models on it share it.
_ENCODERS: WeakValueDictionary[str, MultilingualEncoder] = WeakValueDictionary()


class MultilingualAligner(SchemeAligner):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.encoder = shared_encoder(Pretrained(**self.config["encoder"]))
        self.network = load_network(folder, self.encoder)

    @cached_property
    def types(self) -> LabelHead:
        return LabelHead.load(self.folder, TYPES)

    @torch.inference_mode()
    def propose(self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme) -> list[tuple[Chunked, Suggestion]]:
        readings = read(self.encoder, pairs)
        words = [word_vectors(*both) for both in readings]
        chunked = self.cut(pairs, words, graph)
        examples = [example(each.pair, *both) for each, both in zip(chunked, readings, strict=True)]
        beliefs = believe(self.network.scorers(scheme), examples)
        proposals = []
        for each, linked, vectors in zip(chunked, beliefs, words, strict=True):
            said = self.decoded(each.pair, linked, vectors, scheme)
            proposals.append((each, relabelled(each.pair, said, scheme, self.head, vectors)))
        return proposals

    def cut(self, pairs: Sequence[Pair], words: Sequence[Tensor], graph: Graph | None) -> list[Chunked]:
        return [
            Chunked(pair, (), ()) if pair.chunked else Chunked.of(pair, self._tags(pair, vectors).tolist(), graph)
            for pair, vectors in zip(pairs, words, strict=True)
        ]

    def decoded(self, pair: Pair, linked: Matrix, words: Tensor, scheme: Scheme) -> Suggestion:
        """The links have SemEval's types if any of the scheme's labels starts from one."""
        said = decoded(pair, linked, scheme.links)
        typed = any(label.starts_from for label in scheme.labels)
        return relabelled(pair, said, SEMEVAL, self.types, words) if typed else said

    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        return [suggestion for _, suggestion in self.propose(pairs, graph, SEMEVAL)]

    def weigh(self, phrases: Sequence[Pair], graph: Graph | None) -> list[Matrix]:
        links = [Link(tuple(pair.spans1[0]), tuple(pair.spans2[0]), UNLABELLED) for pair in phrases]
        each = zip(phrases, links, self.words(phrases), strict=True)
        return [semeval_labels(pair, link, self.types, vectors) for pair, link, vectors in each]

    def words(self, pairs: Sequence[Pair]) -> list[Tensor]:
        return [word_vectors(*both) for both in read(self.encoder, pairs)]

    def typed(
        self, pairs: Sequence[Pair], links: Sequence[Sequence[Link]], words: Sequence[Tensor], graph: Graph | None
    ) -> list[Sequence[SuggestedLink]]:
        given = (Suggestion((), (), tuple(SuggestedLink(link, 1) for link in some), 1) for some in links)
        each = zip(pairs, given, words, strict=True)
        return [relabelled(pair, said, SEMEVAL, self.types, vectors).links for pair, said, vectors in each]

    def _tags(self, pair: Pair, words: Tensor) -> Tensor:
        return torch.cat(self.network.tagger.logits(words.split([len(pair.tokens1), len(pair.tokens2)])))


def load(folder: Path) -> MultilingualAligner:
    return MultilingualAligner(folder)


def read(encoder: MultilingualEncoder, pairs: Sequence[Pair]) -> list[tuple[Reading, Reading]]:
    """A sentence that occurs more than once is read once."""
    sentences = list(dict.fromkeys(tokens for pair in pairs for tokens in (pair.tokens1, pair.tokens2)))
    readings = dict(zip(sentences, encoder.read(sentences), strict=True))
    return [(readings[pair.tokens1], readings[pair.tokens2]) for pair in pairs]


def shared_encoder(pretrained: Pretrained) -> MultilingualEncoder:
    encoder = _ENCODERS.get(pretrained.sha256) or MultilingualEncoder(pretrained, LAYERS)
    return _ENCODERS.setdefault(pretrained.sha256, encoder)


def load_network(folder: Path, encoder: MultilingualEncoder) -> Network:
    network = Network(encoder.width, Shape(**read_config(folder)["shape"]))
    load_weights(network, folder)
    return network.eval()


def save_network(network: Network, pretrained: Pretrained, folder: Path, **record: Any) -> None:
    save_weights(network, folder)
    write_config(folder, MULTILINGUAL, encoder=asdict(pretrained), shape=asdict(network.shape), **record)
