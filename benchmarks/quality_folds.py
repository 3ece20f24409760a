"""Cross-validate the default aligner on the three train sets: for settings, ablations, calibration and student answers.

    python -m benchmarks.quality_folds [--folds 0 1 2 3 4] [--grouped] [--without R1 R2] [--teachers N]

Each fold trains a model, which is scored with an empty graph.
The last line is the mean Type+Score F1 of the three sets' held-out pairs.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

import torch

from aligner.calibration import Calibration, Platt
from aligner.default.beliefs import Beliefs, believe
from aligner.default.decoding import CALIBRATION, Decoding, decode, decoded, label, sides_probability
from aligner.default.features import cell_features, without_rules
from aligner.default.training import trained
from aligner.options import Options
from benchmarks.aligners_graph import benchmark_graph
from benchmarks.quality import outcomes, print_row, scored
from benchmarks.quality_data import FOLDS, TRAIN_SETS, folds, official
from ists.pairs import Pair
from ists.suggestions import Suggestion
from knowledge.graph import Graph
from knowledge.stores import open_store

HeldOut = Sequence[tuple[Pair, Beliefs]]


def held_out(training: list[Pair], held: list[Pair], arguments: argparse.Namespace, seed: int) -> HeldOut:
    graph = Graph(open_store(benchmark_graph()))
    options = Options(graph, encoder=arguments.encoder, epochs=arguments.epochs, seed=seed, teachers=arguments.teachers)
    torch.manual_seed(seed)
    network, _ = trained(training, options, arguments.without)
    features = [without_rules(cells, arguments.without) for cells in cell_features(held, None)[0]]
    return list(zip(held, believe(network, held, features), strict=True))


def suggested(held: HeldOut, decoding: Decoding, calibration: Calibration = CALIBRATION) -> list[Suggestion]:
    return [decoded(pair, beliefs, {}, decoding, calibration) for pair, beliefs in held]


def fitted_calibration(held: HeldOut) -> Calibration:
    of_sides, of_labels = [], []
    for pair, beliefs in held:
        gold = {link.sides: link.meaning for link in pair.links or ()}
        for sides in decode(pair, beliefs, Decoding()):
            link, probability, _ = label(pair, beliefs, sides)
            of_sides.append((sides_probability(beliefs.linked, sides), link.sides in gold))
            if link.sides in gold:
                of_labels.append((probability, gold[link.sides] == link.meaning))
    of_links = Calibration(Platt().fitted(of_sides), Platt().fitted(of_labels), Platt())
    _, of_pairs = outcomes([pair for pair, _ in held], suggested(held, Decoding(), of_links))
    return replace(of_links, pair=Platt().fitted(of_pairs))


def report(results: dict[str, HeldOut]) -> None:
    headline = []
    for name, held in results.items():
        gold, said = [pair for pair, _ in held], suggested(held, Decoding())
        print_row(f"{name}, {len(held)} pairs", gold, said)
        print_row(f"{name}, one-to-one", gold, suggested(held, Decoding(many_to_many=False)))
        headline.append(scored(gold, said).type_score)
    print("Fitted to these pairs:", fitted_calibration([one for held in results.values() for one in held]))
    print(f"Mean held-out Type+Score F1: {mean(headline):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folds", type=int, nargs="+", choices=range(FOLDS), default=range(FOLDS))
    parser.add_argument("--grouped", action="store_true", help="keep pairs that share a sentence in one fold")
    parser.add_argument("--without", nargs="+", choices=("R1", "R2"), default=(), help="rules to train without")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--teachers", type=int, default=0)
    parser.add_argument("--encoder")
    arguments = parser.parse_args()
    placed = [
        (name, pair, fold)
        for name in TRAIN_SETS
        for pairs in [official(name)]
        for pair, fold in zip(pairs, folds(pairs, grouped=arguments.grouped), strict=True)
    ]
    results: dict[str, HeldOut] = dict.fromkeys(TRAIN_SETS, ())
    for number in arguments.folds:
        training = [pair for _, pair, fold in placed if fold != number]
        held = [(name, pair) for name, pair, fold in placed if fold == number]
        for (name, _), one in zip(held, held_out(training, [pair for _, pair in held], arguments, number), strict=True):
            results[name] = (*results[name], one)
    report(results)


if __name__ == "__main__":
    main()
