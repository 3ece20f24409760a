"""The work that both tools are given, and how it is timed."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from statistics import median

from benchmarks.sentences import simulated_pairs
from ists.pairs import Pair

SUBMIT = "Submit and get the next pair, median"
IMPORT = "Import the pairs, half of them with finished links"
IMPORT_RAW = "Import the pairs as a CSV of raw text"
EXPORT = "Export the annotated pairs as JSON"

_WARM_UP = 5


@dataclass(frozen=True)
class Workload:
    pairs: int
    submissions: int = 0

    @property
    def annotated(self) -> int:
        return round(self.pairs / 2)

    def truths(self) -> Iterator[Pair]:
        return islice(simulated_pairs(), self.pairs)

    def half_annotated(self) -> Iterator[Pair]:
        for place, pair in enumerate(self.truths()):
            yield pair if place < self.annotated else replace(pair, links=None)

    def csv(self) -> str:
        rows = (f"{' '.join(pair.tokens1)},{' '.join(pair.tokens2)}\n" for pair in self.truths())
        return "sentence1,sentence2\n" + "".join(rows)

    def time_submissions(self, submit: Callable[[], object]) -> float:
        return median([seconds(submit) for _ in range(_WARM_UP + self.submissions)][_WARM_UP:])


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def median_of_three(action: Callable[[], object]) -> float:
    return median(seconds(action) for _ in range(3))
