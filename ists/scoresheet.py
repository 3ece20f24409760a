"""How one system did on each pair, in arrays, so that any subset of the pairs is scored without its links."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ists.intervals import BLOCKS, Estimate, bootstrap, difference, paired_test
from ists.links import Link
from ists.measure import Measure
from ists.metric import Answer, f1, label_tallies, matched, share
from ists.scheme import Scheme

#: What follows a scheme's labels in a confusion matrix.
NO_LABEL, NO_LINK = "no label", "no link"

Mask = NDArray[np.bool_]


def headings(scheme: Scheme) -> list[str]:
    """The rows of a confusion matrix, which are gold's, and its columns."""
    return [*scheme.offered, NO_LABEL, NO_LINK]


def confusions(answer: Answer, scheme: Scheme) -> Iterator[tuple[int, int, Link | None, Link | None]]:
    """Each match of a gold link and a system's, after its row and its column."""
    places = {name: place for place, name in enumerate(scheme.offered)}
    for wanted, said in matched(*answer, scheme):
        row, column = (places.get(link.type, len(places)) if link else len(places) + 1 for link in (wanted, said))
        yield row, column, wanted, said


class LabelFigures(NamedTuple):
    label: str
    gold_links: int
    system_links: int
    precision: float
    recall: float
    f1: Estimate


class Gap(NamedTuple):
    """One system's figure less another's, and the paired test's p-value."""

    difference: Estimate
    p: float


@dataclass(frozen=True, eq=False)
class Scoresheet:
    measure: Measure
    #: (pairs, the measure's width)
    tallies: NDArray[Any]
    #: (3, matches): the pair, and the match's row and column in the confusion matrix.
    matches: NDArray[Any]
    #: (2, uses): the pair and the label, for each label that a pair has on either side.
    uses: NDArray[Any]
    #: (4, uses): their `label_tallies`.
    credits: NDArray[Any]

    @classmethod
    def of(cls, answers: Iterable[Answer], scheme: Scheme) -> Self:
        measure, places = Measure(scheme), {name: place for place, name in enumerate(scheme.offered)}
        tallies, matches, uses, credits = [], [], [], []
        for number, answer in enumerate(answers):
            tallies.append(measure.tally(*answer))
            matches += [(number, row, column) for row, column, _, _ in confusions(answer, scheme)]
            for name, credit in label_tallies(*answer, scheme).items():
                if name in places:
                    uses.append((number, places[name]))
                    credits.append(credit)
        return cls(
            measure,
            np.array(tallies, float).reshape(-1, measure.width),
            np.array(matches, np.int32).reshape(-1, 3).T.copy(),
            np.array(uses, np.int32).reshape(-1, 2).T.copy(),
            np.array(credits, float).reshape(-1, 4).T.copy(),
        )

    def __len__(self) -> int:
        return len(self.tallies)

    def only(self, kept: Mask) -> "Scoresheet":
        """The sheet of the pairs that are `kept`, numbered anew."""
        if kept.all():
            return self
        numbers, used = np.cumsum(kept) - 1, kept[self.uses[0]]
        matches, uses = self.matches.compress(kept[self.matches[0]], axis=1), self.uses.compress(used, axis=1)
        matches[0], uses[0] = numbers[matches[0]], numbers[uses[0]]
        return Scoresheet(self.measure, self.tallies[kept], matches, uses, self.credits.compress(used, axis=1))

    def figures(self) -> dict[str, Estimate]:
        return dict(zip(self.measure.names, bootstrap(self.tallies, self.measure.figures), strict=True))

    def against(self, other: "Scoresheet") -> dict[str, Gap]:
        """`other` is of the same pairs."""
        both = self.tallies, other.tallies, self.measure.figures
        return dict(zip(self.measure.names, map(Gap, difference(*both), paired_test(*both)), strict=True))

    def by_group(self, groups: NDArray[Any], count: int) -> list[dict[str, float]]:
        """The figures of each of `count` groups, given the number of each pair's."""
        sums = [np.bincount(groups, column, count) for column in self.tallies.T]
        figures = np.transpose(self.measure.figures(sums)).tolist()  # type: ignore[arg-type]
        return [dict(zip(self.measure.names, each, strict=True)) for each in figures]

    def by_label(self) -> list[LabelFigures]:
        """For each of the scheme's labels. A draw of pairs without the label says nothing of it, and is left out."""
        names, blocks = list(self.measure.scheme.offered), min(len(self), BLOCKS)
        places = self.uses[0] % BLOCKS * len(names) + self.uses[1]
        sums = [np.bincount(places, credit, blocks * len(names)).reshape(blocks, len(names)) for credit in self.credits]
        said, right, wanted, found = (each.sum(axis=0).tolist() for each in sums)
        matrix, scores = self.confusion(), bootstrap(np.stack(sums, axis=1), _label_f1)
        golds, givens = matrix.sum(axis=1).tolist(), matrix.sum(axis=0).tolist()
        return [
            LabelFigures(name, golds[n], givens[n], share(right[n], said[n]), share(found[n], wanted[n]), scores[n])
            for n, name in enumerate(names)
        ]

    def confusion(self) -> NDArray[np.int64]:
        """How many links are in each row and column of `headings`."""
        size = len(headings(self.measure.scheme))
        return np.bincount(self.matches[1] * size + self.matches[2], minlength=size * size).reshape(size, size)

    def pairs_in(self, row: int, column: int) -> NDArray[Any]:
        """The numbers of the pairs that have a link in that cell of the confusion matrix."""
        return np.unique(self.matches[0][(self.matches[1] == row) & (self.matches[2] == column)])


def _label_f1(sums: Any) -> Any:
    said, right, wanted, found = sums
    return np.where(said + wanted > 0, f1(share(right, said), share(found, wanted)), np.nan)
