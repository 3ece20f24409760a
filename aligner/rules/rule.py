"""A logic rule of the form "antecedent → aligned" (Maji et al., eq. 10), what it finds, and the type it implies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from aligner.parsing import ParsedPair
from ists.links import Link
from ists.suggestions import Evidence
from knowledge.graph import Graph

Matrix = NDArray[np.float32]
Cell = tuple[int, int]

#: The type that each relation implies when its edge runs from sentence 1 to sentence 2.
CONSEQUENTS = {
    "Synonym": "EQUI",
    "FormOf": "EQUI",
    "IsA": "SPE1",
    "PartOf": "SPE1",
    "Antonym": "OPPO",
    "SimilarTo": "SIMI",
    "DistinctFrom": "SIMI",
    "RelatedTo": "REL",
    "DerivedFrom": "REL",
}


@dataclass(frozen=True, slots=True)
class Finding:
    """One rule on a pair of n and m chunks.

    `matrix` (n, m) is 1 where the antecedent holds, and each such cell has its `evidence`, the best first.
    `features` (n, m, k) is finer detail for a model, in the order of the rule's `features`.
    """

    matrix: Matrix
    evidence: Mapping[Cell, tuple[Evidence, ...]]
    features: Matrix

    @classmethod
    def of(
        cls, parsed: ParsedPair, evidence: Mapping[Cell, tuple[Evidence, ...]], features: Matrix | None = None
    ) -> "Finding":
        """The antecedent holds exactly where there is evidence."""
        matrix = np.zeros(shape(parsed), dtype=np.float32)
        for cell in evidence:
            matrix[cell] = 1
        return cls(matrix, evidence, np.zeros((*matrix.shape, 0), dtype=np.float32) if features is None else features)


@dataclass(frozen=True, slots=True)
class Rule:
    """`antecedent` takes a whole batch, so that it can ask the graph once."""

    name: str
    antecedent: Callable[[Sequence[ParsedPair], Graph | None], list[Finding]]
    features: tuple[str, ...] = field(default=())


def shape(parsed: ParsedPair) -> tuple[int, int]:
    return len(parsed.pair.spans1), len(parsed.pair.spans2)


def consequent(relation: str, *, forward: bool) -> str:
    """The type that an edge implies. It is `forward` if it starts in sentence 1."""
    return CONSEQUENTS[relation] if forward else Link((), (), CONSEQUENTS[relation]).swapped().type
