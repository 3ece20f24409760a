"""A model's four F1 figures on the official test sets, and whether its confidence means what it says.

    python -m benchmarks.quality [--model NAME_OR_FOLDER] [--pairs N] [--part graphs|edges|long|batches|rules]

The test sets are for final figures. Choose models and settings with `benchmarks.quality_folds`.
"""

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from aligner.base import Aligner
from aligner.counterfactuals import counterfactuals
from aligner.default.beliefs import believe
from aligner.default.decoding import Decoding, decoded
from aligner.default.features import cell_features, without_rules
from aligner.default.model import DefaultAligner
from aligner.loading import load_aligner
from aligner.synthetic import joined
from benchmarks.quality_data import TEST_SETS, graphs, long_pairs, official, unchunked
from ists.links import meanings
from ists.metric import NAMES, Figures, figures, tally
from ists.pairs import Pair
from ists.suggestions import Suggestion
from knowledge.graph import Graph
from knowledge.stores import open_store

Outcomes = list[tuple[float, bool]]
BINS = 10
#: The editor marks a link as doubtful below this confidence.
DOUBTFUL = 0.6
PARTS = ("graphs", "edges", "long", "batches", "rules")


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
                for pair, beliefs in zip(gold, believe(aligner.for_given_chunks, gold, inputs), strict=True)
            ]
            print_row(f"{name}, gold chunks, {title}", gold, said)


def print_edges(aligner: Aligner, gold: Sequence[Pair]) -> None:
    """With aligned words swapped for invented ones: how often those links get their type, without and with an edge."""
    made = counterfactuals(gold, seed=1, noisy=False)
    with tempfile.TemporaryDirectory() as scratch, open_store(Path(scratch, "graph.sqlite3")) as store:
        for title, graph in (("without", None), ("with", Graph(store, [e for each in made for e in each.edges]))):
            said = aligner.align(unchunked([each.pair for each in made]), graph)
            right = [
                (link.sides, link.type) in {(one.link.sides, one.link.type) for one in suggestion.links}
                for each, suggestion in zip(made, said, strict=True)
                for link in each.swapped
            ]
            print(f"Invented words in raw text, {title} an edge: {mean(right):.3f} of {len(right)} links are right")


def print_long(aligner: Aligner, sets: Mapping[str, Sequence[Pair]], limit: int | None) -> None:
    for name, gold in sets.items():
        fours = [joined(gold[start : start + 4]) for start in range(0, len(gold), 4)]
        print_row(f"{name}, raw text, four pairs joined", fours, aligner.align(unchunked(fours)))
    pairs = list(long_pairs("test"))[:limit]
    links = [
        (
            one.confidence < DOUBTFUL,
            [pair.tokens1[i] for i in one.link.source] == [pair.tokens2[j] for j in one.link.target],
        )
        for pair, suggestion in zip(pairs, aligner.align(pairs), strict=True)
        for one in suggestion.links
    ]
    every, identical = mean(doubtful for doubtful, _ in links), mean(doubtful for doubtful, same in links if same)
    print(f"MTRef, {len(pairs)} long pairs: {every:.3f} of links are doubtful, and {identical:.3f} of identical ones")


def print_batches(aligner: Aligner, pairs: Sequence[Pair], together: Sequence[Suggestion]) -> None:
    apart = [said for start in range(0, len(pairs), 7) for said in aligner.align(pairs[start : start + 7])]
    one, other = ({(k, each.link) for k, said in enumerate(some) for each in said.links} for some in (together, apart))
    print(f"Links that are the same in batches of 7 and all at once: {len(one & other)} of {len(one | other)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--pairs", type=int, help="score only the first so many of each set")
    parser.add_argument("--part", nargs="*", choices=PARTS, default=PARTS, help="what to add to the main figures")
    arguments = parser.parse_args()
    aligner = load_aligner(arguments.model)
    sets = {name: official(name, test=True)[: arguments.pairs] for name in TEST_SETS}
    raw = {name: aligner.align(unchunked(gold)) for name, gold in sets.items()}
    given = {name: aligner.align(gold) for name, gold in sets.items()}
    for title, said in (("raw text", raw), ("gold chunks", given)):
        for name, gold in sets.items():
            print_row(f"{name}, {title}, empty graph", gold, said[name])
        print_reliability([result for name in sets for result in outcomes(sets[name], said[name])[0]])
    for graph_name, graph in graphs() if "graphs" in arguments.part else ():
        for name, gold in sets.items():
            print_row(f"{name}, raw text, {graph_name}", gold, aligner.align(unchunked(gold), graph))
    every = [pair for gold in sets.values() for pair in gold]
    if "edges" in arguments.part:
        print_edges(aligner, every)
    if "long" in arguments.part:
        print_long(aligner, sets, arguments.pairs)
    if "batches" in arguments.part:
        print_batches(aligner, unchunked(every), [said for name in sets for said in raw[name]])
    if "rules" in arguments.part and isinstance(aligner, DefaultAligner):
        print_ablations(aligner, sets)
    headline = mean(scored(sets[name], raw[name]).type_score for name in sets)
    print(f"Mean Type+Score F1 on raw text with an empty graph: {headline:.4f}")


if __name__ == "__main__":
    main()
