"""The default aligner's four steps in order, and its model folder."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aligner.base import Aligner
from aligner.catalog import read_config
from aligner.default.beliefs import believe
from aligner.default.decoding import CALIBRATION, Decoding, decoded, suggestion
from aligner.default.features import FEATURES, cell_features
from aligner.default.network import SIMILARITIES, Network, Shape
from aligner.encoder.hub import Pretrained
from aligner.folders import Inputs, load_weights, save_weights, write_config
from ists.pairs import Pair
from ists.suggestions import Suggestion
from knowledge.graph import Graph

#: Chunks of sentence 1, chunks of sentence 2, and the probability that exactly these make a link.
Group = tuple[tuple[int, ...], tuple[int, ...], float]


class DefaultAligner(Aligner):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.network = load_network(folder)
        self.network.encoder.freeze()

    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        features, findings = cell_features(pairs, graph)
        beliefs = believe(self.network, pairs, features)
        return [decoded(*one, Decoding()) for one in zip(pairs, beliefs, findings, strict=True)]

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


def load(folder: Path) -> DefaultAligner:
    return DefaultAligner(folder)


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
