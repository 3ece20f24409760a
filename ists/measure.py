"""The figures that a system gets under a scheme: those of word links where it has such, and otherwise the task's."""

from collections.abc import Iterable, Sequence

from ists import metric, pharaoh, word_metric
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme


class Measure:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self._words = pharaoh.holds(scheme)
        self._fields = metric.figure_names(scheme)
        self.names = word_metric.NAMES if self._words else tuple(self._fields.values())
        #: The one figure that stands for the rest.
        self.headline = "F1" if self._words else self.names[-1]
        #: How many numbers a tally has.
        self.width = len((word_metric.WordTally if self._words else metric.Tally)._fields)

    def tally(self, gold: Pair, links: Iterable[Link]) -> Sequence[float]:
        if self._words:
            return word_metric.word_tally(gold.links or (), links, self.scheme.default)
        return metric.tally(gold, links, self.scheme)

    def figures(self, sums: Sequence[float]) -> Sequence[float]:
        """One for each of `names`, from a sum of tallies. It is a statistic for `ists.intervals`."""
        if self._words:
            return word_metric.word_figures([sums])
        every = metric.figures([sums])
        return [getattr(every, field) for field in self._fields]

    def of(self, answers: Iterable[metric.Answer]) -> dict[str, float]:
        tallies = [[0.0] * self.width, *(self.tally(*answer) for answer in answers)]
        return dict(zip(self.names, self.figures([sum(column) for column in zip(*tallies, strict=True)]), strict=True))

    def gain(self, name: str, difference: float) -> float:
        """How much better a difference in that figure is. An error rate is better when it is lower."""
        return -difference if name == "AER" else difference
