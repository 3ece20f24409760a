"""What full retraining makes of corrections, with quick learning off. Set Django up before importing this."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from annotate.operations.cores import cores, model_threads
from annotate.projects.models import QueueOrder
from annotate.suggestions.archives import fetch
from benchmarks.learning_data import ASIDE, change, score, set_aside
from benchmarks.learning_project import SimulatedProject
from benchmarks.quality_data import TEST_SETS, official


def learning_curve(start: Path, sizes: Sequence[int], *, grouped: bool) -> float:
    """Returns the gain in Type+Score at the largest size."""
    aside, rest = set_aside(grouped=grouped, seed=0)
    print(f"\n{ASIDE} pairs set aside {'that share no sentence with the others' if grouped else 'at random'}")
    project = SimulatedProject(rest, start, quick=False, seed=0)
    (before,) = score(start, aside)
    for size in sizes:
        project.correct_until(size)
        version = project.retrain()
        assert version.verdict is not None
        (after,) = score(fetch(version), aside)
        print(f"{size:4} corrections, {version.training_pairs} trained on: {change(before, after)}")
        print(f"     {'Promoted' if version.verdict.promoted else 'Not promoted'}. {version.verdict.reason}")
    if not grouped:
        tests = [official(name, test=True) for name in TEST_SETS]
        for name, old, new in zip(TEST_SETS, score(start, *tests), score(fetch(version), *tests), strict=True):
            print(f"     The {name} test set, after {sizes[-1]}: {change(old, new)}")
    return after.type_score - before.type_score


def compare_orders(start: Path, size: int, seeds: int) -> None:
    """A seed fixes the pairs set aside, the random order and the blind pairs."""
    print(f"\nGain in Type+Score after {size} corrections, by queue order and seed")
    gains: dict[str, list[float]] = {order: [] for order in QueueOrder.values}
    edits: dict[str, list[float]] = {order: [] for order in QueueOrder.values}
    for seed in range(seeds):
        aside, rest = set_aside(grouped=False, seed=seed)
        (before,) = score(start, aside)
        for order in QueueOrder.values:
            project = SimulatedProject(rest, start, quick=False, seed=seed, queue_order=order)
            project.correct_until(size)
            (after,) = score(fetch(project.retrain()), aside)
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
    print(f"\nThe retrain command on {size} gold pairs, from a cold start to the gate's verdict")
    for threads in sorted({cores(), model_threads()}, reverse=True):
        project = SimulatedProject(set_aside(grouped=False, seed=0)[1], start, quick=False, seed=0)
        project.correct_until(size)
        seconds = project.time_the_command(threads)
        print(f"  {seconds:.0f} s on {threads} of {cores()} cores")
    return seconds
