"""Score and time the multilingual model's word links beside SimAlign with multilingual BERT.

    python -m benchmarks.words [--dev] [--model FOLDER] [--threads 1] [--pairs N]

Each system is warm, has a process of its own and the same threads, and gets the same tokens, in turns of 48 pairs.
SimAlign runs its mutual argmax alone, which is its quickest matching. Precision counts gold's possible links as right
where a set has them (Chinese), and MTRef is scored on its sure links. The last line is the mean F1.
"""

import argparse
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

from aligner.catalog import MULTILINGUAL
from aligner.encoder.hub import encoder_folder
from aligner.loading import load_aligner
from benchmarks.aligners import BATCH, Timer, in_turns, simalign_folder
from benchmarks.quality import DOUBTFUL, calibration_error
from benchmarks.words_data import WORDS, mtref, word_sets
from ists.links import Link
from ists.pairs import Pair
from ists.word_metric import evaluate_words

BERT = "google-bert/bert-base-multilingual-cased"
_HERE = Path(__file__).resolve().parents[1]


def f1(gold: Sequence[Pair], cells: Iterable[Iterable[tuple[int, int]]]) -> float:
    said = ([Link((i,), (j,), WORDS.default) for i, j in some] for some in cells)
    return evaluate_words(zip((pair.links or () for pair in gold), said, strict=True), WORDS.default).f1


def print_confidence(model: str, sets: dict[str, list[Pair]]) -> None:
    aligner = load_aligner(model)
    print(f"{'':8}{'F1':>10}{'calibration error':>20}{'doubtful links':>18}{'wrong ones marked':>20}")
    for name, pairs in sets.items():
        said = aligner.align(pairs, None, WORDS)
        outcomes = [
            (each.confidence, any(each.link.sides == link.sides for link in pair.links or ()))
            for pair, one in zip(pairs, said, strict=True)
            for each in one.links
        ]
        score = f1(pairs, ([(each.link.source[0], each.link.target[0]) for each in one.links] for one in said))
        doubtful = fmean(confidence < DOUBTFUL for confidence, _ in outcomes)
        marked = fmean(confidence < DOUBTFUL for confidence, right in outcomes if not right)
        print(f"{name:8}{score:10.3f}{calibration_error(outcomes):20.3f}{doubtful:18.1%}{marked:20.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dev", action="store_true", help="the pairs that settings are chosen on, not the test sets")
    parser.add_argument("--model", default=MULTILINGUAL)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--pairs", type=int, help="at most this many of each set")
    options = parser.parse_args()
    sets = {name: pairs[: options.pairs] for name, pairs in word_sets(test=not options.dev).items()}
    print_confidence(options.model, sets)
    timers = {
        "Ligature": Timer(_HERE, options.threads, "words", options.model),
        "SimAlign": Timer(simalign_folder(), options.threads, "simalign", encoder_folder(BERT), "a"),
    }
    figures = []
    with ExitStack() as stack:
        for timer in timers.values():
            stack.enter_context(timer.process)
            timer.seconds(mtref("train")[:BATCH])
        print(f"{'':8}{'F1':>10}{'SimAlign':>10}{'pairs a second':>18}{'SimAlign':>10}{'times as fast':>16}")
        for name, pairs in sets.items():
            ours, theirs = in_turns(timers, pairs).values()
            figure, peer = (f1(pairs, timer.cells[-len(pairs) :]) for timer in timers.values())
            figures.append(figure)
            print(f"{name:8}{figure:10.3f}{peer:10.3f}{ours:18.1f}{theirs:10.1f}{ours / theirs:16.2f}", flush=True)
    print(f"Mean F1 of sure links: {fmean(figures):.3f}")


if __name__ == "__main__":
    main()
