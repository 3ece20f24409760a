"""The default aligner's four steps in order, and its model folder."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from aligner.base import SchemeAligner
from aligner.catalog import LABELLER, part_folder, read_config
from aligner.chunker import Chunked
from aligner.default.beliefs import believe, from_words
from aligner.default.decoding import CALIBRATION, Decoding, decoded, suggestion
from aligner.default.features import FEATURES, cell_features, pieces
from aligner.default.network import SIMILARITIES, Network, Shape
from aligner.encoder.hub import Pretrained
from aligner.folders import Inputs, load_weights, save_weights, write_config
from aligner.labelling.suggesting import relabelled
from aligner.lexical import Matrix
from aligner.synthetic import made_up_pairs
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph

#: So many made-up pairs show how large the encoder's activations get.
_SAMPLES = 14
#: Chunks of sentence 1, chunks of sentence 2, and the probability that exactly these make a link.
Group = tuple[tuple[int, ...], tuple[int, ...], float]


class DefaultAligner(SchemeAligner):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.network = load_frozen(folder)

    @cached_property
    def for_given_chunks(self) -> Network:
        """The shipped network is the quick one for raw text, and leaves given chunks to its whole-sized teacher."""
        if self.config.get("given_chunks") != LABELLER:
            return self.network
        return load_frozen(part_folder(self.folder, LABELLER))

    def propose(self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme) -> list[tuple[Chunked, Suggestion]]:
        proposals = self.chunk_and_suggest(pairs, graph)
        words = self.words([each.pair for each, _ in proposals]) if self.head else [None] * len(pairs)
        return [
            (each, relabelled(each.pair, said, scheme, self.head, vectors))
            for (each, said), vectors in zip(proposals, words, strict=True)
        ]

    def chunk_and_suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[tuple[Chunked, Suggestion]]:
        if self.network.tagger is None:
            return super().chunk_and_suggest(pairs, graph)
        raw, given = ([pair for pair in pairs if pair.chunked == chunked] for chunked in (False, True))
        of_raw = iter(self._in_one_pass(raw, graph) if raw else ())
        of_given = iter(super().chunk_and_suggest(given, graph) if given else ())
        return [next(of_given if pair.chunked else of_raw) for pair in pairs]

    def read_raw(self, pairs: Sequence[Pair], graph: Graph | None) -> tuple[list[Chunked], list[Tensor]]:
        """For a network that finds chunks: each pair's chunks, and the word vectors that they were found from."""
        network = self.network
        assert network.tagger is not None
        with torch.inference_mode():
            words = network.encoder.read([pieces(pair, network.encoder, show_chunks=False) for pair in pairs])
            logits = network.tagger.logits(words)
        return [Chunked.of(pair, each.tolist(), graph) for pair, each in zip(pairs, logits, strict=True)], words

    def _in_one_pass(self, pairs: Sequence[Pair], graph: Graph | None) -> list[tuple[Chunked, Suggestion]]:
        chunked, words = self.read_raw(pairs, graph)
        pairs = [each.pair for each in chunked]
        features, findings = cell_features(pairs, graph)
        beliefs = from_words(self.network, words, pairs, features)
        suggestions = [decoded(*one, Decoding()) for one in zip(pairs, beliefs, findings, strict=True)]
        return list(zip(chunked, suggestions, strict=True))

    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        features, findings = cell_features(pairs, graph)
        beliefs = believe(self.for_given_chunks, pairs, features)
        return [decoded(*one, Decoding()) for one in zip(pairs, beliefs, findings, strict=True)]

    def weigh(self, phrases: Sequence[Pair], graph: Graph | None) -> list[Matrix]:
        return [each.labels[0, 0] for each in believe(self.network, phrases, cell_features(phrases, graph)[0])]

    @torch.no_grad()
    def words(self, pairs: Sequence[Pair]) -> list[Tensor]:
        return self.network.encoder.read([pieces(pair, self.network.encoder) for pair in pairs])

    def typed(
        self, pairs: Sequence[Pair], links: Sequence[Sequence[Link]], words: Sequence[Tensor], graph: Graph | None
    ) -> list[Sequence[SuggestedLink]]:
        groups = [groups_of(pair, some) for pair, some in zip(pairs, links, strict=True)]
        return [each.links for each in self.label(pairs, groups, graph)]

    def label(
        self, pairs: Sequence[Pair], groups: Sequence[Sequence[Group]], graph: Graph | None = None
    ) -> list[Suggestion]:
        """Label the links that another aligner has decoded from these chunked pairs."""
        features, findings = cell_features(pairs, graph)
        beliefs = believe(self.network, pairs, features)
        return [
            suggestion(pair, believed, [((one, two), sure) for one, two, sure in links], found, CALIBRATION)
            for pair, believed, links, found in zip(pairs, beliefs, groups, findings, strict=True)
        ]


def groups_of(pair: Pair, links: Sequence[Link]) -> list[Group]:
    return [(_chunks(pair.spans1, link.source), _chunks(pair.spans2, link.target), 1.0) for link in links]


def _chunks(spans: Sequence[range], tokens: Sequence[int]) -> tuple[int, ...]:
    return tuple(chunk for chunk, span in enumerate(spans) if not set(span).isdisjoint(tokens))


def load(folder: Path) -> DefaultAligner:
    return DefaultAligner(folder)


def load_frozen(folder: Path) -> Network:
    """A network made fast, for prediction alone. One that finds chunks runs in eight bits, and others as they did."""
    network = load_network(folder)
    samples = made_up_pairs(_SAMPLES if network.shape.chunks else 0, seed=0)
    network.encoder.freeze([pieces(pair, network.encoder, show_chunks=False) for pair in samples])
    return network


def load_network(folder: Path) -> Network:
    config = read_config(folder)
    network = Network(Pretrained(**config["encoder"]), Shape(**{**config["shape"], "features": len(FEATURES)}))
    inputs = Inputs("pointer.features", (*config["features"], *SIMILARITIES), (*FEATURES, *SIMILARITIES))
    load_weights(network, folder, inputs)
    return network.eval()


def save_network(network: Network, folder: Path, **record: Any) -> None:
    save_weights(network, folder)
    encoder, shape = asdict(network.pretrained), asdict(network.shape)
    write_config(folder, "default", encoder=encoder, shape=shape, **record, features=FEATURES)
