"""iMATCH's four steps in order, and its model folder."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from aligner.base import Aligner
from aligner.calibration import Calibration, Platt
from aligner.catalog import CONFIG, read_config
from aligner.errors import ModelError
from aligner.folders import Inputs, load_weights, save_weights, write_config
from aligner.imatch.candidates import INPUTS, SUBSET_SIZES, find_candidates
from aligner.imatch.decoding import GRID, Decoded, Found, Weighting, best_label, explain, found, match
from aligner.imatch.features import Comparison, compare
from aligner.imatch.forests import Described, Forests
from aligner.imatch.network import Similarity
from aligner.labels import LABELS, runners_up
from aligner.lexical import Matrix
from aligner.parsing import parse
from ists.links import Link
from ists.pairs import Pair
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph
from knowledge.sources import PPDB, SOURCES, WORDNET

_FORESTS, _RETRAINED = "forests.skops", "retrained.skops"
#: The features that each source gives.
RESOURCES = {WORDNET: "F2 to F5", PPDB: "F9"}
UNCALIBRATED = Calibration(Platt(), Platt(), Platt())


@dataclass(frozen=True, slots=True)
class Parts:
    """A trained iMATCH. Forests cannot go on learning, so retraining grows a second set, which shares the vote."""

    similarity: Similarity
    forests: Forests
    retrained: Forests | None = None
    retrained_share: float = 0.5
    weighting: Weighting = GRID[0]
    calibration: Calibration = UNCALIBRATED
    max_subset: int = 2

    def decode(self, comparison: Comparison) -> Decoded:
        candidates = find_candidates(comparison, self.max_subset)
        similarity = self.similarity.probabilities(candidates)
        chosen = match(candidates, similarity, self.weighting)
        links = [found(comparison, candidates, number, float(similarity[number])) for number in chosen]
        used1, used2 = ({chunk for k in chosen for chunk in candidates.sides(k)[side]} for side in (0, 1))
        free1 = np.array([used1.isdisjoint(side) for side in candidates.sides1])
        free2 = np.array([used2.isdisjoint(side) for side in candidates.sides2])
        missed = similarity[free1[candidates.rows] & free2[candidates.columns]]
        return Decoded(comparison, links, float((1 - missed).prod()))

    def label_probabilities(self, links: Sequence[Described]) -> Matrix:
        """(links, LABELS)."""
        first = self.forests.probabilities(links)
        if self.retrained is None:
            return first
        mixed: Matrix = first + self.retrained_share * (self.retrained.probabilities(links) - first)
        return mixed

    def suggest(self, batch: Sequence[Decoded]) -> list[Suggestion]:
        labels = iter(self.label_probabilities([link.described for decoded in batch for link in decoded.links]))
        suggestions = []
        for comparison, links, nothing_missed in batch:
            suggested = tuple(self._labelled(comparison, link, next(labels)) for link in links)
            confidence = self.calibration.pair(nothing_missed * math.prod(link.confidence for link in suggested))
            pair = comparison.pair
            suggestions.append(Suggestion(pair.chunks1 or (), pair.chunks2 or (), suggested, confidence))
        return suggestions

    def _labelled(self, comparison: Comparison, link: Found, labels: Matrix) -> SuggestedLink:
        best = best_label(labels)
        return SuggestedLink(
            Link(link.source, link.target, *LABELS[best]),
            self.calibration.sides(link.similarity) * self.calibration.label(float(labels[best])),
            runners_up(labels, LABELS[best][0]),
            explain(comparison, link.source, link.target),
        )

    def save(self, folder: Path, **record: Any) -> None:
        save_weights(self.similarity, folder)
        self.forests.save(folder / _FORESTS)
        if self.retrained is not None:
            self.retrained.save(folder / _RETRAINED)
        write_config(
            folder,
            "imatch",
            max_subset=self.max_subset,
            weighting=self.weighting._asdict(),
            retrained_share=None if self.retrained is None else self.retrained_share,
            calibration=asdict(self.calibration),
            **record,
            inputs=INPUTS,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = read_config(folder)
        if config["max_subset"] not in SUBSET_SIZES:
            raise ModelError(f"max_subset in {folder / CONFIG} is {config['max_subset']!r}. It must be 1, 2 or 3.")
        similarity = Similarity().eval()
        load_weights(similarity, folder, Inputs("layers.0", config["inputs"], INPUTS))
        share = config["retrained_share"]
        return cls(
            similarity,
            Forests.load(folder / _FORESTS, config["inputs"]),
            None if share is None else Forests.load(folder / _RETRAINED, config["inputs"]),
            0.5 if share is None else share,
            Weighting(**config["weighting"]),
            Calibration(**{name: Platt(*line) for name, line in config["calibration"].items()}),
            int(config["max_subset"]),
        )


class IMatchAligner(Aligner):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.parts = Parts.load(folder)

    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        return self.parts.suggest([self.parts.decode(comparison) for comparison in compare(parse(pairs), graph)])

    def weigh(self, phrases: Sequence[Pair], graph: Graph | None) -> list[Matrix]:
        links = [found(each, find_candidates(each, 1), 0, 1.0) for each in compare(parse(phrases), graph)]
        return list(self.parts.label_probabilities([link.described for link in links]))

    def notes(self, graph: Graph | None) -> list[str]:
        imported = graph.sources() if graph else set()
        notes = []
        for source, features in RESOURCES.items():
            name = SOURCES[source].name
            if source not in imported:
                notes.append(f"{name} is not imported, so imatch runs without {features}, on its other features.")
            elif source not in self.config["sources"]:
                notes.append(f"This imatch model was trained without {name}. Retrain it to make use of {features}.")
        return notes


def load(folder: Path) -> IMatchAligner:
    return IMatchAligner(folder)
