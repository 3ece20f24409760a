"""The two papers' experiments, and the training of their shipped models.

    python -m benchmarks.papers pointer       M1 to M4, the ρ and d grid, cross-domain
    python -m benchmarks.papers held-out      both aligners on a fifth of the train sets; iMATCH's Sim and subsets
    python -m benchmarks.papers ship METHOD   train on all train sets, and replace the shipped weights

For a model's figures on the test sets, run `benchmarks.quality --model NAME`.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from statistics import mean

import torch

from aligner.catalog import SHIPPED
from aligner.imatch.candidates import SUBSET_SIZES, Candidates
from aligner.imatch.features import compare
from aligner.imatch.model import IMatchAligner
from aligner.imatch.training import search_grid
from aligner.lexical import Matrix
from aligner.options import Options
from aligner.parsing import parse
from aligner.pointer.features import encode
from aligner.pointer.model import Parts
from aligner.pointer.network import CONFIGURATIONS
from aligner.pointer.training import ali
from benchmarks.aligners_graph import benchmark_graph
from benchmarks.papers_pointer import run_experiments
from benchmarks.quality import print_row, scored
from benchmarks.quality_data import TEST_SETS, TRAIN_SETS, folds, official
from ists.pairs import Pair
from knowledge.graph import Graph
from knowledge.stores import open_store

CREDIT = "SemEval-2016 Task 2 train sets (Agirre et al. 2016): headlines, images and answers-students"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("pointer", "held-out", "ship"), nargs="?", default="pointer")
    parser.add_argument("method", choices=("pointer", "imatch"), nargs="?", help="both by default")
    parser.add_argument("--domain", action="append", choices=TEST_SETS, help="train only on these")
    parser.add_argument("--configuration", action="append", choices=CONFIGURATIONS, help="run only these")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each configuration's best setting")
    parser.add_argument("--pairs", type=int, help="use only the first so many of each set")
    parser.add_argument("--epochs", type=int)
    arguments = parser.parse_args()
    graph = Graph(open_store(benchmark_graph()))
    methods = [arguments.method] if arguments.method else ["pointer", "imatch"]
    options = Options(graph, epochs=arguments.epochs)
    if arguments.part == "pointer":
        domains, models = arguments.domain or TEST_SETS, arguments.configuration or list(CONFIGURATIONS)
        headline = run_experiments(
            graph, domains, models, seeds=arguments.seeds, limit=arguments.pairs, epochs=arguments.epochs
        )
        print(f"{models[-1]}'s mean test Ali: {headline:.4f}")
    elif arguments.part == "held-out":
        for method in methods:
            print(f"{method}'s mean held-out Ali: {_held_out(method, options, arguments.pairs):.4f}")
    else:
        for method in methods:
            _ship(method, graph)


def _train(method: str, pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    """Without a chunker: the shipped models share one."""
    torch.manual_seed(options.seed)
    import_module(f"aligner.{method}.training").train(pairs, folder, options)


def _ship(method: str, graph: Graph) -> None:
    pairs = [pair for name in TRAIN_SETS for pair in official(name)]
    record = {"pairs": len(pairs), "data": CREDIT, "graph": sorted(graph.sources())}
    with tempfile.TemporaryDirectory() as scratch:
        _train(method, pairs, Path(scratch), Options(graph, trained_on=record))
        (SHIPPED / method).mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            shutil.copy(file, SHIPPED / method)
    print(f"Wrote {SHIPPED / method}")


def _held_out(method: str, options: Options, limit: int | None) -> float:
    taught, held_out = [], {}
    for name in TRAIN_SETS:
        pairs = official(name)[:limit]
        placed = list(zip(pairs, folds(pairs, grouped=False), strict=True))
        taught += [pair for pair, fold in placed if fold]
        held_out[name] = [pair for pair, fold in placed if not fold]
    with tempfile.TemporaryDirectory() as scratch:
        _train(method, taught, Path(scratch), options)
        report = _report_imatch if method == "imatch" else _report_pointer
        return report(Path(scratch), held_out, options.graph)


def _report_pointer(folder: Path, held_out: dict[str, list[Pair]], graph: Graph | None) -> float:
    """Ali alone: the labeller that the pointer borrows has been trained on these pairs."""
    parts = Parts.load(folder)
    scores = {name: ali(parts.network, encode(gold, parts.vectors, graph)) for name, gold in held_out.items()}
    for name, score in scores.items():
        print(f"pointer, {name}: Ali {score:.4f}")
    return mean(scores.values())


def _report_imatch(folder: Path, held_out: dict[str, list[Pair]], graph: Graph | None) -> float:
    aligner, scores = IMatchAligner(folder), []
    for name, gold in held_out.items():
        print_row(f"imatch, {name}", gold, suggestions := aligner.align(gold, graph))
        print_row(f"imatch, {name}, empty graph", gold, aligner.align(gold))
        scores.append(scored(gold, suggestions).ali)
    comparisons = compare(parse([pair for gold in held_out.values() for pair in gold]), graph)
    similarities: dict[str, Callable[[Candidates], Matrix]] = {
        "the paper's maximum": lambda candidates: candidates.column("maximum"),
        "learned": aligner.parts.similarity.probabilities,
    }
    for title, similarity in similarities.items():
        for size in SUBSET_SIZES:
            grid = search_grid(comparisons, similarity, size)
            best = max(grid, key=grid.__getitem__)
            print(f"Sim {title}, subsets of {size}: Ali {grid[best]:.4f} at α {best.alpha}, threshold {best.threshold}")
    return mean(scores)


if __name__ == "__main__":
    main()
