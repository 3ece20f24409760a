"""What is known of each cell before the network looks: its spelling, and what the rules find."""

from collections.abc import Collection, Sequence

import numpy as np

from aligner import lexical
from aligner.lexical import Matrix
from aligner.parsing import parse
from aligner.rules import R1, RULES, Findings, apply_rules
from ists.pairs import Pair
from knowledge.graph import Graph

FEATURES = (*lexical.FEATURES, *(f"{rule.name} {name}" for rule in RULES for name in rule.features))

_OTHER_SIDE = str.maketrans("12<>", "21><")
_SWAPPED = [FEATURES.index(name[:-1] + name[-1].translate(_OTHER_SIDE)) for name in FEATURES]
_SIGNS = np.array([-1 if name == "length_difference" else 1 for name in FEATURES], dtype=np.float32)
_FROM_GRAPH = np.array([name.startswith(f"{R1.name} ") for name in FEATURES])


def cell_features(pairs: Sequence[Pair], graph: Graph | None) -> tuple[list[Matrix], list[Findings]]:
    """Each chunked pair's (n, m, FEATURES), and the findings behind them."""
    findings = apply_rules(parse(pairs), graph)
    features = [
        np.concatenate([lexical.chunk_features(pair), *(found[rule.name].features for rule in RULES)], axis=2)
        for pair, found in zip(pairs, findings, strict=True)
    ]
    return features, findings


def swapped_features(features: Matrix) -> Matrix:
    """The features when the sentences change places."""
    swapped: Matrix = features.swapaxes(0, 1)[:, :, _SWAPPED] * _SIGNS
    return swapped


def without_rules(features: Matrix, names: Collection[str]) -> Matrix:
    """The features as if the named rules had found nothing."""
    return features * np.array([name.split()[0] not in names for name in FEATURES], dtype=np.float32)


def with_edges_dropped(features: Matrix, generator: np.random.Generator) -> Matrix:
    """The features under a poorer graph, since users' graphs differ: a third of the time, an empty one."""
    kept_share = generator.uniform(-0.7, 1.4)
    dropped = _FROM_GRAPH & (generator.random(features.shape) > kept_share)
    return np.where(dropped, np.float32(0), features)
