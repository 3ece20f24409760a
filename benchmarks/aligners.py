"""Time the three aligners and SimAlign on the same pairs, each warm and in a process of its own.

Ours go from chunked text to typed links, parsing and rules included. SimAlign gives untyped word links.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil
from platformdirs import user_cache_path

from aligner.catalog import METHODS
from aligner.encoder.hub import encoder_folder
from benchmarks.aligners_graph import benchmark_graph
from benchmarks.quality_data import TEST_SETS, official
from ists.pairs import Pair
from knowledge.graph import Graph
from knowledge.stores import open_store

T = TypeVar("T")

SIMALIGN, BERT = "simalign==0.4", "google-bert/bert-base-uncased"
BATCH, WARM_UP, LONG_CHUNKS = 250, 32, 40


class Timing(NamedTuple):
    pairs_a_second: float
    long_pair_seconds: float
    peak_megabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=750, help="how many of the 750 official test pairs")
    parser.add_argument("--model", action="append", choices=METHODS, help="only these; all three by default")
    parser.add_argument("--graph", type=Path, help="a graph's SQLite file; by default, the extract and WordNet")
    parser.add_argument(
        "--memory", type=int, nargs="?", const=100_000, metavar="PAIRS", help="watch memory over 100,000 pairs instead"
    )
    options = parser.parse_args()
    models, graph = options.model or METHODS, options.graph or benchmark_graph()
    print(f"{psutil.cpu_count()} cores; graph: {', '.join(sorted(Graph(open_store(graph)).sources())) or 'empty'}")
    if options.memory:
        peak = max(_alone(_watch_memory, model, graph, options.memory) for model in models)
        print(f"Peak memory over {options.memory:,} pairs, in MB: {peak:.0f}")
        return

    every = [pair.without_links() for name in TEST_SETS for pair in official(name, test=True)]
    pairs = random.Random(0).sample(every, min(options.pairs, len(every)))
    theirs = len(pairs) / _time_simalign(pairs)
    print(f"{len(pairs)} pairs\n{'':10}{'pairs/s':>9}{'× SimAlign':>12}{f'{LONG_CHUNKS} chunks, s':>14}{'peak MB':>9}")
    print(f"{'SimAlign':10}{theirs:9.1f}{1:12.1f}", flush=True)
    ratios = []
    for model in models:
        speed, long_pair, peak = _alone(_time_ours, model, graph, pairs)
        ratios.append(speed / theirs)
        print(f"{model:10}{speed:9.1f}{ratios[-1]:12.1f}{long_pair:14.2f}{peak:9.0f}", flush=True)
    print(f"Pairs a second, {models[0]} over SimAlign: {ratios[0]:.1f}")


def _alone(work: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _time_simalign(pairs: Sequence[Pair]) -> float:
    request = {
        "model": str(encoder_folder(BERT)),
        "warm_up": [(pair.tokens1, pair.tokens2) for pair in _warm_up()],
        "pairs": [(pair.tokens1, pair.tokens2) for pair in pairs],
    }
    command = [str(_simalign_python()), "-P", str(Path(__file__).with_name("aligners_simalign.py"))]
    done = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"SimAlign failed:\n{done.stderr}")
    return float(done.stdout.split()[-1])


def _simalign_python() -> Path:
    """SimAlign's environment has our versions of torch and transformers, which uv links from its cache."""
    folder = user_cache_path("ligature") / "peers" / "simalign"
    uv, python = [sys.executable, "-m", "uv", "--quiet"], folder / "bin" / "python"
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, str(folder)], check=True)
    same = [f"{name}=={version(name).partition('+')[0]}" for name in ("torch", "transformers")]
    subprocess.run([*uv, "pip", "install", "--python", str(python), SIMALIGN, *same], check=True)
    return python


def _time_ours(model: str, graph: Path, pairs: Sequence[Pair]) -> Timing:
    align = _streaming(model, graph)
    align(_warm_up())
    start = time.perf_counter()
    align(pairs)
    seconds = time.perf_counter() - start
    peak = _peak_megabytes()
    long_seconds = []
    for name in TEST_SETS:
        long_pair = _joined(official(name))
        start = time.perf_counter()
        align([long_pair])
        long_seconds.append(time.perf_counter() - start)
    return Timing(len(pairs) / seconds, max(long_seconds), peak)


def _watch_memory(model: str, graph: Path, total: int) -> float:
    align, pairs, done = _streaming(model, graph), _unrepeated_pairs(), 0
    for mark in sorted({total, *(mark for mark in (1_000, 10_000, 30_000) if mark < total)}):
        align(islice(pairs, mark - done))
        done, now = mark, psutil.Process().memory_info().rss / 1e6
        print(f"{model} after {done:,} pairs: {now:.0f} MB, peak {_peak_megabytes():.0f} MB", flush=True)
    return _peak_megabytes()


def _streaming(model: str, path: Path) -> Callable[[Iterable[Pair]], None]:
    """Align pairs a batch at a time, as the workers and `align` do."""
    from aligner.loading import load_aligner

    aligner, graph = load_aligner(model), Graph(open_store(path))

    def align(pairs: Iterable[Pair]) -> None:
        remaining = iter(pairs)
        while batch := list(islice(remaining, BATCH)):
            aligner.align(batch, graph)

    return align


def _warm_up() -> list[Pair]:
    return [pair.without_links() for name in TEST_SETS for pair in official(name)[: WARM_UP // 2]]


def _joined(pairs: Sequence[Pair]) -> Pair:
    """One long pair from the first chunks of many."""

    def side(sentences: Iterable[tuple[tuple[str, ...], list[range]]]) -> tuple[tuple[str, ...], tuple[int, ...]]:
        chunks = list(islice((words[s.start : s.stop] for words, spans in sentences for s in spans), LONG_CHUNKS))
        return sum(chunks, ()), tuple(sum(map(len, chunks[:place])) for place in range(len(chunks)))

    tokens1, chunks1 = side((pair.tokens1, pair.spans1) for pair in pairs)
    tokens2, chunks2 = side((pair.tokens2, pair.spans2) for pair in pairs)
    return Pair("long", tokens1, tokens2, chunks1, chunks2)


def _unrepeated_pairs() -> Iterator[Pair]:
    """Train pairs, each sentence with one word never seen before, so that a cache without a bound would show."""
    pairs = [pair.without_links() for name in TEST_SETS for pair in official(name)]
    for number in count(1):
        pair = pairs[number % len(pairs)]
        tokens1, tokens2 = (*pair.tokens1, str(2 * number)), (*pair.tokens2, str(2 * number + 1))
        yield replace(pair, id=str(number), tokens1=tokens1, tokens2=tokens2)


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


if __name__ == "__main__":
    main()
