"""A model's four F1 figures on the official test sets, and whether its confidence means what it says.

    python -m benchmarks.quality [--model NAME_OR_FOLDER] [--pairs N]

The test sets are for final figures. Choose models and settings with `benchmarks.quality_folds`.
"""

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from aligner.default.beliefs import believe
from aligner.default.decoding import Decoding, decoded
from aligner.default.features import cell_features, without_rules
from aligner.default.model import DefaultAligner
from aligner.loading import load_aligner
from benchmarks.quality_data import TEST_SETS, graphs, official
from ists.links import meanings
from ists.metric import NAMES, Figures, figures, tally
from ists.pairs import Pair
from ists.suggestions import Suggestion

Outcomes = list[tuple[float, bool]]
BINS = 10


def scored(gold: Sequence[Pair], suggestions: Sequence[Suggestion]) -> Figures:
    return figures(tally(pair, (one.link for one in said.links)) for pair, said in zip(gold, suggestions, strict=True))


def outcomes(gold: Sequence[Pair], suggestions: Sequence[Suggestion]) -> tuple[Outcomes, Outcomes]:
    """Each link's confidence with whether it is wholly right, then the same for each pair."""
    links, pairs = [], []
    for pair, said in zip(gold, suggestions, strict=True):
        right = meanings(link for link in pair.links or () if link.aligned)
        links += [(one.confidence, one.link.meaning in right) for one in said.links]
        pairs.append((said.confidence, meanings(one.link for one in said.links) == right))
    return links, pairs


def calibration_error(results: Outcomes) -> float:
    """The gap between confidence and accuracy, averaged over ten bins of equal width by how full they are."""
    confidence, right = np.array(results, dtype=float).T
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(results))


def chunk_f1(gold: Sequence[Pair], suggestions: Sequence[Suggestion]) -> float:
    shared = total = 0
    for pair, said in zip(gold, suggestions, strict=True):
        found = said.applied_to(pair)
        for true, guessed in ((pair.spans1, found.spans1), (pair.spans2, found.spans2)):
            shared += 2 * len(set(true) & set(guessed))
            total += len(true) + len(guessed)
    return shared / total


def print_row(title: str, gold: Sequence[Pair], suggestions: Sequence[Suggestion]) -> None:
    links, pairs = outcomes(gold, suggestions)
    scores = "  ".join(f"{name} {f1:.4f}" for name, f1 in zip(NAMES, scored(gold, suggestions), strict=True))
    errors = f"links {calibration_error(links):.3f}, pairs {calibration_error(pairs):.3f}"
    print(f"{title:<48}{scores}  chunks {chunk_f1(gold, suggestions):.3f}  calibration error: {errors}", flush=True)


def print_reliability(results: Outcomes) -> None:
    for fifth in range(5):
        if inside := [(sure, right) for sure, right in results if min(int(sure * 5), 4) == fifth]:
            said, right = np.mean(inside, axis=0)
            print(
                f"  {fifth / 5:.1f} to {(fifth + 1) / 5:.1f}: {len(inside):5} links, said {said:.2f}, right {right:.2f}"
            )


def print_ablations(aligner: DefaultAligner, sets: Mapping[str, Sequence[Pair]]) -> None:
    """The same weights on gold chunks with an empty graph: without many-to-many links, then without R2."""
    for name, gold in sets.items():
        features, _ = cell_features(gold, None)
        for title, inputs, decoding in (
            ("one-to-one", features, Decoding(many_to_many=False)),
            ("both rules silenced", [without_rules(cells, ["R2"]) for cells in features], Decoding()),
        ):
            said = [
                decoded(pair, beliefs, {}, decoding)
                for pair, beliefs in zip(gold, believe(aligner.network, gold, inputs), strict=True)
            ]
            print_row(f"{name}, gold chunks, {title}", gold, said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--pairs", type=int, help="score only the first so many of each set")
    arguments = parser.parse_args()
    aligner = load_aligner(arguments.model)
    sets = {name: official(name, test=True)[: arguments.pairs] for name in TEST_SETS}
    plain: dict[str, list[Suggestion]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for graph_name, graph in graphs(Path(scratch)):
            for name, gold in sets.items():
                suggestions = aligner.align(gold, graph)
                plain.setdefault(name, suggestions)
                print_row(f"{name}, gold chunks, {graph_name}", gold, suggestions)
    for name, gold in sets.items():
        unchunked = [replace(pair, chunks1=None, chunks2=None) for pair in gold]
        print_row(f"{name}, system chunks, empty graph", gold, aligner.align(unchunked))
    if isinstance(aligner, DefaultAligner):
        print_ablations(aligner, sets)
    print("Confidence on gold chunks with an empty graph:")
    print_reliability([result for name in sets for result in outcomes(sets[name], plain[name])[0]])
    headline = mean(scored(sets[name], plain[name]).type_score for name in sets)
    print(f"Mean Type+Score F1 on gold chunks with an empty graph: {headline:.4f}")


if __name__ == "__main__":
    main()
