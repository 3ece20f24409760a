"""Time the aligners on a worker's path, from raw text to typed links in batches of 48, beside SimAlign.

Each system is warm, has a process of its own and the same threads, and gets the same text. They take turns batch by
batch, so that a change in the machine's load falls on all. SimAlign gives untyped word links.
Then each checkout is started as a server, and timed from an upload until its last suggestion is stored.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from platformdirs import user_cache_path

from aligner.catalog import ENGLISH_METHODS
from aligner.encoder.hub import encoder_folder
from benchmarks.aligners_graph import benchmark_graph
from benchmarks.aligners_server import from_upload, idle_server, longest_wait
from benchmarks.quality_data import TEST_SETS, long_pairs, official
from ists.pairs import Pair

SIMALIGN, BERT = "simalign==0.4", "google-bert/bert-base-uncased"
BATCH = 48
_HERE = Path(__file__).resolve().parents[1]


class Timer:
    """A running `aligners_timer` that imports its system from `checkout`."""

    def __init__(self, checkout: Path, threads: int, *arguments: str | Path) -> None:
        limits = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), str(threads))
        command = [sys.executable, "-P", Path(__file__).with_name("aligners_timer.py"), *arguments]
        environment = {**os.environ, **limits, "PYTHONPATH": str(checkout)}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
        self.peak = 0.0
        #: The word links of each pair so far, if the system gives those.
        self.cells: list[list[tuple[int, int]]] = []

    def seconds(self, pairs: Sequence[Pair]) -> float:
        assert self.process.stdin and self.process.stdout
        texts = [(" ".join(pair.tokens1), " ".join(pair.tokens2)) for pair in pairs]
        print(json.dumps(texts), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            sys.exit(f"This failed: {self.process.args!r}")
        seconds, self.peak, cells = json.loads(answer)
        self.cells += cells
        return float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=480, help="how many short pairs; half as many are long")
    parser.add_argument("--model", action="append", help="only these; all three by default")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--graph", type=Path, help="a graph's SQLite file; by default, the extract and WordNet")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="also time the default model of this checkout")
    parser.add_argument("--no-server", action="store_true", help="leave out the timings through a server")
    options = parser.parse_args()
    models, graph = options.model or ENGLISH_METHODS, options.graph or benchmark_graph()
    systems = {model: (_HERE, model, graph) for model in models}
    systems["SimAlign"] = simalign_folder(), "simalign", encoder_folder(BERT)
    if options.against:
        systems["the other checkout"] = options.against.resolve(), "default", graph
    every = [pair for name in TEST_SETS for pair in official(name, test=True)]
    texts = {
        "short": random.Random(0).sample(every, min(options.pairs, len(every))),
        "20 to 40 tokens": list(long_pairs("dev"))[: max(1, options.pairs // 2)],
    }
    warm_up = [*official("images")[: BATCH // 2], *list(long_pairs("train"))[: BATCH // 2]]
    with ExitStack() as stack:
        timers = {}
        for name, (checkout, system, path) in systems.items():
            timers[name] = Timer(checkout, options.threads, system, path)
            stack.enter_context(timers[name].process)
            timers[name].seconds(warm_up)
        speeds = {length: in_turns(timers, pairs) for length, pairs in texts.items()}
    print(f"Pairs a second on {options.threads} thread(s), and how many times as fast {models[0]} is")
    print(f"{'':20}{''.join(f'{length:>20}' for length in texts)}{'peak MB':>10}")
    for name, timer in timers.items():
        cells = "".join(f"{speed[name]:12.1f}{speed[models[0]] / speed[name]:7.2f}×" for speed in speeds.values())
        print(f"{name:20}{cells}{timer.peak:10.0f}")
    if not options.no_server:
        _print_through_server(texts, options.threads, options.against)
    short = speeds["short"]
    print(f"Short pairs a second, {models[0]} over SimAlign: {short[models[0]] / short['SimAlign']:.1f}")


def _print_through_server(texts: Mapping[str, Sequence[Pair]], threads: int, against: Path | None) -> None:
    def row(title: str, speeds: Mapping[str, float]) -> None:
        print(f"{title:20}" + "".join(f"{speed:12.1f}{'':8}" for speed in speeds.values()), flush=True)

    print("From an upload until the last suggestion is stored")
    if against:
        with idle_server(against.resolve(), threads) as client:
            row("the other checkout", from_upload(client, texts))
    with idle_server(_HERE, threads) as client:
        row("default", from_upload(client, texts))
        short, long = texts.values()
        print(f"An annotator's longest wait behind other work: {longest_wait(client, short, long):.1f} s")


def in_turns(timers: Mapping[str, Timer], pairs: Sequence[Pair]) -> dict[str, float]:
    seconds = dict.fromkeys(timers, 0.0)
    for start in range(0, len(pairs), BATCH):
        for name, timer in timers.items():
            seconds[name] += timer.seconds(pairs[start : start + BATCH])
    return {name: len(pairs) / total for name, total in seconds.items()}


def simalign_folder() -> Path:
    """SimAlign alone, outside our environment. It runs on our torch and transformers."""
    folder = user_cache_path("ligature") / "peers" / SIMALIGN.replace("==", "-")
    install = ["pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", str(folder)]
    subprocess.run([sys.executable, "-m", "uv", *install, SIMALIGN], check=True)
    return folder


if __name__ == "__main__":
    main()
