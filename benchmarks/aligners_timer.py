"""Time one system, which may be SimAlign or another checkout of Ligature.

    python aligners_timer.py simalign BERT_FOLDER [MATCHING]
    python aligners_timer.py words MODEL
    python aligners_timer.py MODEL GRAPH_FILE

Each line of input is a batch of pairs of sentences as JSON, and is answered in JSON with its seconds, the peak memory
in MB, and its word links if the system gives those.
"""

import json
import resource
import sys
import time
from collections.abc import Callable

Batch = list[tuple[str, str]]
Cells = list[list[tuple[int, int]]]


def simalign(bert: str, matching: str = "i") -> Callable[[Batch], Cells]:
    from simalign import SentenceAligner

    # SimAlign runs three matchings by default. Running one alone favours it.
    aligner = SentenceAligner(model=bert, token_type="bpe", matching_methods=matching)
    return lambda batch: [links for one, two in batch for links in aligner.get_word_aligns(one, two).values()]


def words(model: str) -> Callable[[Batch], Cells]:
    from aligner.loading import load_aligner
    from ists.pairs import Pair
    from ists.scheme_files import preset

    aligner = load_aligner(model)

    def align(batch: Batch) -> Cells:
        said = aligner.align([Pair(None, tuple(a.split()), tuple(b.split())) for a, b in batch], None, preset("words"))
        return [[(each.link.source[0], each.link.target[0]) for each in one.links] for one in said]

    return align


def ligature(model: str, graph_file: str) -> Callable[[Batch], Cells]:
    from pathlib import Path

    from aligner.loading import load_aligner
    from ists.pairs import Pair
    from ists.tokens import tokenise
    from knowledge.graph import Graph
    from knowledge.stores import open_store

    aligner, graph = load_aligner(model), Graph(open_store(Path(graph_file)))

    def align(batch: Batch) -> Cells:
        aligner.align([Pair(None, tokenise(one), tokenise(two)) for one, two in batch], graph)
        return []

    return align


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    systems: dict[str, Callable[..., Callable[[Batch], Cells]]] = {"simalign": simalign, "words": words}
    align = systems[sys.argv[1]](*sys.argv[2:]) if sys.argv[1] in systems else ligature(*sys.argv[1:])
    for line in sys.stdin:
        pairs, start = json.loads(line), time.perf_counter()
        cells, seconds = align(pairs), time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        print(json.dumps([seconds, peak, cells]), file=answers, flush=True)
