"""The pointer aligner's four steps in order, and its model folder. A default model in it gives the labels."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from aligner.base import Aligner
from aligner.calibration import Platt
from aligner.catalog import LABELLER, part_folder, read_config
from aligner.default.model import DefaultAligner
from aligner.device import device
from aligner.encoder.hub import Pretrained
from aligner.folders import load_weights, save_weights, write_config
from aligner.lexical import Matrix
from aligner.pointer.decoding import point
from aligner.pointer.features import BERT, BertVectors, ChunkVectors, StaticVectors, encode
from aligner.pointer.network import Configuration, PointerNetwork
from ists.pairs import Pair
from ists.suggestions import Suggestion
from knowledge.graph import Graph
from knowledge.sources import CONCEPTNET


@dataclass(frozen=True, slots=True)
class Parts:
    """`pretrained` is None for static vectors. `calibration` is for the probability of a link's two sides."""

    pretrained: Pretrained | None
    vectors: ChunkVectors
    network: PointerNetwork
    calibration: Platt

    @classmethod
    def untrained(cls, configuration: Configuration, encoder: str | None = None) -> Self:
        return cls._built(configuration, Pretrained.named(encoder or BERT) if configuration.bert else None, Platt())

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = read_config(folder)
        pretrained = Pretrained(**config["encoder"]) if config["encoder"] else None
        parts = cls._built(Configuration(**config["configuration"]), pretrained, Platt(*config["calibration"]))
        load_weights(parts.network, folder)
        return parts

    @classmethod
    def _built(cls, configuration: Configuration, pretrained: Pretrained | None, calibration: Platt) -> Self:
        vectors: ChunkVectors = BertVectors(pretrained) if pretrained else StaticVectors()
        return cls(pretrained, vectors, PointerNetwork(vectors.width, configuration).to(device()).eval(), calibration)

    def save(self, folder: Path, **record: Any) -> None:
        save_weights(self.network, folder)
        encoder = asdict(self.pretrained) if self.pretrained else None
        configuration = asdict(self.network.configuration)
        write_config(
            folder, "pointer", encoder=encoder, configuration=configuration, calibration=self.calibration, **record
        )


class PointerAligner(Aligner):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.parts = Parts.load(folder)

    @cached_property
    def labeller(self) -> DefaultAligner:
        return DefaultAligner(part_folder(self.folder, LABELLER))

    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        decoded = (point(self.parts.network, example) for example in encode(pairs, self.parts.vectors, graph))
        groups = [[(one, two, self.parts.calibration(raw)) for one, two, raw in links] for links in decoded]
        return self.labeller.label(pairs, groups, graph)

    def weigh(self, phrases: Sequence[Pair], graph: Graph | None) -> list[Matrix]:
        return self.labeller.weigh(phrases, graph)

    def notes(self, graph: Graph | None) -> list[str]:
        if self.parts.network.configuration.rho and not (graph and CONCEPTNET in graph.sources()):
            return ["ConceptNet is not imported, so the pointer's rule R1 knows few related words."]
        return []


def load(folder: Path) -> PointerAligner:
    return PointerAligner(folder)
