"""Time one system, which may be SimAlign or another checkout of Ligature.

    python aligners_timer.py simalign BERT_FOLDER
    python aligners_timer.py MODEL GRAPH_FILE

Each line of input is a batch of pairs of sentences as JSON, and is answered with its seconds and the peak memory in MB.
"""

import json
import resource
import sys
import time
from collections.abc import Callable

Batch = list[tuple[str, str]]


def simalign(bert: str) -> Callable[[Batch], object]:
    from simalign import SentenceAligner

    # Itermax is one of the three matchings that SimAlign runs by default. Running it alone favours SimAlign.
    aligner = SentenceAligner(model=bert, token_type="bpe", matching_methods="i")
    return lambda batch: [aligner.get_word_aligns(one, two) for one, two in batch]


def ligature(model: str, graph_file: str) -> Callable[[Batch], object]:
    from pathlib import Path

    from aligner.loading import load_aligner
    from ists.pairs import Pair
    from ists.tokens import tokenise
    from knowledge.graph import Graph
    from knowledge.stores import open_store

    aligner, graph = load_aligner(model), Graph(open_store(Path(graph_file)))
    return lambda batch: aligner.align([Pair(None, tokenise(one), tokenise(two)) for one, two in batch], graph)


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    align = simalign(sys.argv[2]) if sys.argv[1] == "simalign" else ligature(*sys.argv[1:])
    for line in sys.stdin:
        pairs, start = json.loads(line), time.perf_counter()
        align(pairs)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        print(time.perf_counter() - start, peak, file=answers, flush=True)
