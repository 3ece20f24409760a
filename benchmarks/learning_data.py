"""The student answers that a simulated project annotates, and those that its models are scored on."""

import random
from collections.abc import Sequence
from pathlib import Path

from aligner.loading import load_aligner
from benchmarks.quality import scored
from benchmarks.quality_data import official, sentence_groups
from ists.metric import Figures
from ists.pairs import Pair

ASIDE = 100


def set_aside(*, grouped: bool, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to score on, and the rest in their file's order. If `grouped`, no sentence is on both sides."""
    pairs = official("answers-students")
    groups = sentence_groups(pairs) if grouped else [[place] for place in range(len(pairs))]
    aside: set[int] = set()
    for group in random.Random(seed).sample(groups, len(groups)):
        if len(aside) + len(group) <= ASIDE:
            aside.update(group)
    return [pairs[place] for place in sorted(aside)], [pair for place, pair in enumerate(pairs) if place not in aside]


def score(folder: Path, *sets: Sequence[Pair]) -> list[Figures]:
    """On gold chunks, with an empty graph."""
    aligner = load_aligner(folder)
    return [scored(pairs, aligner.align(pairs)) for pairs in sets]


def change(before: Figures, after: Figures) -> str:
    old, new = before.type_score, after.type_score
    return f"Ali {before.ali:.3f} → {after.ali:.3f}, Type+Score {old:.3f} → {new:.3f} ({new - old:+.3f})"
