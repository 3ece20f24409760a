"""Peak memory of suggesting and retraining with pairs at the limits, over many versions, and over a long stream."""

import argparse
import resource
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import psutil

from aligner.catalog import model_folder, read_config
from aligner.loading import load_aligner
from aligner.training import train
from benchmarks.sentences import simulated_pairs
from ists.links import Link
from ists.pairs import MAX_TOKENS, Pair

#: 250 of these a side come just under the limit in word pieces: 2,048 a pair or, for the pointer, 510 a sentence.
_FOUR_PIECES, _TWO_PIECES = "x-y-", "x-"


def at_the_limits(model: str) -> Pair:
    """The most tokens, each a chunk of its own, and nearly the most word pieces."""
    word = _TWO_PIECES if read_config(model_folder(model))["method"] == "pointer" else _FOUR_PIECES
    tokens, starts = (word,) * MAX_TOKENS, tuple(range(MAX_TOKENS))
    return Pair("long", tokens, tokens, starts, starts, tuple(Link((i,), (i,), "EQUI", 5) for i in starts))


def suggesting(model: str, many: int | None) -> None:
    load_aligner(model).align([at_the_limits(model)] * (many or 3))


def training(model: str, many: int | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        start, pairs = model_folder(model), [at_the_limits(model)] * (many or 1) + list(islice(simulated_pairs(), 3))
        train(pairs, Path(scratch, "model"), method=read_config(start)["method"], start_from=start, epochs=1)


def versions(model: str, many: int | None) -> None:
    """As a worker does, which holds the last two."""
    held: deque[object] = deque(maxlen=2)
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(1, (many or 20) + 1):
            aligner = load_aligner(shutil.copytree(model_folder(model), Path(scratch, str(number))))
            aligner.align([replace(next(simulated_pairs()), chunks1=None, chunks2=None)])
            held.append(aligner)
            print(f"  after version {number}: {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)


def stream(model: str, many: int | None) -> None:
    """Each sentence has one word never seen before, so that a cache without a bound would show."""
    aligner = load_aligner(model)
    pairs = (
        Pair(pair.id, (*pair.tokens1, str(number)), (*pair.tokens2, str(number + 1)))
        for pair, number in zip(simulated_pairs(), count(0, 2))
    )
    for thousands in range(1, (many or 10_000) // 1000 + 1):
        aligner.align(list(islice(pairs, 1000)))
        print(f"  after {thousands},000 pairs: {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)


PARTS = {part.__name__: part for part in (suggesting, training, versions, stream)}


def _peak(part: Callable[[str, int | None], None], model: str, many: int | None) -> float:
    part(model, many)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="only these; all by default")
    parser.add_argument("--model", default="default")
    parser.add_argument("--count", type=int, help="how many pairs or versions")
    options = parser.parse_args()
    peaks = []
    for name in options.part or PARTS:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            peaks.append(pool.submit(_peak, PARTS[name], options.model, options.count).result())
        print(f"{name}: a peak of {peaks[-1]:.0f} MB", flush=True)
    print(f"Peak memory in MB: {max(peaks):.0f}")


if __name__ == "__main__":
    main()
