"""What corrections teach the model, through the product's own queue, jobs and gate.

    python -m benchmarks.learning [--start FOLDER] [--parts random grouped orders timing] [--sizes 50 100 200]

The start model knows headlines and images only. 100 answers-students train pairs are set aside, and the others
are imported into a project, where a simulated annotator corrects each suggestion to the official gold.
"""

import argparse
import os
import random
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import django

from aligner.loading import load_aligner
from aligner.training import train
from benchmarks.quality import scored
from benchmarks.quality_data import TEST_SETS, official, sentence_groups
from ists.metric import Figures
from ists.pairs import Pair

if TYPE_CHECKING:
    from annotate.suggestions.models import Version

PARTS = ("random", "grouped", "orders", "timing")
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


def folder_of(version: "Version") -> Path:
    from annotate.suggestions.archives import fetch

    return fetch(version)


def change(before: Figures, after: Figures) -> str:
    old, new = before.type_score, after.type_score
    return f"Ali {before.ali:.3f} → {after.ali:.3f}, Type+Score {old:.3f} → {new:.3f} ({new - old:+.3f})"


def learning_curve(start: Path, sizes: Sequence[int], *, grouped: bool) -> float:
    """Returns the gain in Type+Score at the largest size."""
    from benchmarks.learning_project import SimulatedProject

    aside, rest = set_aside(grouped=grouped, seed=0)
    print(f"\n{ASIDE} pairs set aside {'that share no sentence with the others' if grouped else 'at random'}")
    project = SimulatedProject(rest, start, seed=0)
    (before,) = score(start, aside)
    for size in sizes:
        project.correct_until(size)
        version = project.retrain()
        assert version.verdict is not None
        (after,) = score(folder_of(version), aside)
        print(f"{size:4} corrections, {version.training_pairs} trained on: {change(before, after)}")
        print(f"     {'Promoted' if version.verdict.promoted else 'Not promoted'}. {version.verdict.reason}")
    if not grouped:
        tests = [official(name, test=True) for name in TEST_SETS]
        for name, old, new in zip(TEST_SETS, score(start, *tests), score(folder_of(version), *tests), strict=True):
            print(f"     The {name} test set, after {sizes[-1]}: {change(old, new)}")
    return after.type_score - before.type_score


def compare_orders(start: Path, size: int, seeds: int) -> None:
    """A seed fixes the pairs set aside, the random order and the blind pairs."""
    from annotate.projects.models import QueueOrder
    from benchmarks.learning_project import SimulatedProject

    print(f"\nGain in Type+Score after {size} corrections, by queue order and seed")
    gains: dict[str, list[float]] = {order: [] for order in QueueOrder.values}
    edits: dict[str, list[float]] = {order: [] for order in QueueOrder.values}
    for seed in range(seeds):
        aside, rest = set_aside(grouped=False, seed=seed)
        (before,) = score(start, aside)
        for order in QueueOrder.values:
            project = SimulatedProject(rest, start, seed=seed, queue_order=order)
            project.correct_until(size)
            (after,) = score(folder_of(project.retrain()), aside)
            gains[order].append(after.type_score - before.type_score)
            edits[order].append(project.edits_per_pair())
            print(f"  seed {seed}, {order}: {change(before, after)}")
    for order, values in gains.items():
        print(
            f"{order:16} mean {statistics.mean(values):+.3f}, from {min(values):+.3f} to {max(values):+.3f}; "
            f"{statistics.mean(edits[order]):.2f} links corrected per suggested pair"
        )


def time_retraining(start: Path, size: int) -> float:
    """Returns the seconds on a worker's share of the cores, which is what the button and the schedule take."""
    from annotate.operations.cores import cores, model_threads
    from benchmarks.learning_project import SimulatedProject

    print(f"\nThe retrain command on {size} gold pairs, from a cold start to the gate's verdict")
    for threads in sorted({cores(), model_threads()}, reverse=True):
        project = SimulatedProject(set_aside(grouped=False, seed=0)[1], start, seed=0)
        project.correct_until(size)
        seconds = project.time_the_command(threads)
        print(f"  {seconds:.0f} s on {threads} of {cores()} cores")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--start", type=Path, help="the start model's folder; it is trained there if it is missing")
    parser.add_argument("--encoder", help="the encoder of a start model that has to be trained")
    parser.add_argument("--epochs", type=int, help="and its epochs")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[50, 100, 200], help="corrections, at most 230")
    parser.add_argument("--order-size", type=int, default=100, help="corrections when queue orders are compared")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    sizes = sorted(options.sizes)

    with tempfile.TemporaryDirectory(prefix="ligature-benchmark-") as scratch:
        _use_new_home(Path(scratch, "home"))
        start = options.start or Path(scratch, "start")
        if not start.exists():
            print("Training the start model on the headlines and images train sets")
            pairs = [pair for name in TEST_SETS for pair in official(name)]
            train(pairs, start, encoder=options.encoder, epochs=options.epochs)
        gain = learning_curve(start, sizes, grouped=False) if "random" in options.parts else None
        if "grouped" in options.parts:
            learning_curve(start, sizes, grouped=True)
        if "orders" in options.parts:
            compare_orders(start, options.order_size, options.seeds)
        seconds = time_retraining(start, sizes[-1]) if "timing" in options.parts else None
    if gain is not None:
        print(f"\nGain in Type+Score after {sizes[-1]} corrections: {gain:.4f}")
    elif seconds is not None:
        print(f"Seconds to retrain on a worker's share of the cores: {seconds:.0f}")


def _use_new_home(home: Path) -> None:
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "NEO4J_URI"):
        os.environ.pop(name, None)
    os.environ.update(LIGATURE_HOME=str(home), DJANGO_SETTINGS_MODULE="ligature.settings")
    django.setup()
    from annotate.database import prepare_database

    prepare_database()


if __name__ == "__main__":
    main()
