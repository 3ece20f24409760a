"""Precision, recall and the alignment error rate of word links (Och and Ney 2003)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ists.links import Link
from ists.metric import f1, share


class WordFigures(NamedTuple):
    """A system's link is right if gold has it as sure or as possible, and only a sure one can be missed."""

    precision: float
    recall: float
    f1: float
    aer: float


NAMES = ("Precision", "Recall", "F1", "AER")


class WordTally(NamedTuple):
    """One pair's links: the system's, gold's sure ones, the system's that gold has, and those that it has as sure."""

    said: int
    wanted: int
    right: int
    found: int


def evaluate_words(pairs: Iterable[tuple[Iterable[Link], Iterable[Link]]], sure: str) -> WordFigures:
    """Each pair is gold's links and the system's, of one word a side. `sure` is the label of gold's sure links."""
    return word_figures(word_tally(gold, system, sure) for gold, system in pairs)


def word_tally(gold: Iterable[Link], system: Iterable[Link], sure: str) -> WordTally:
    labels = {link.sides: link.type for link in gold}
    given = [labels.get(sides) for sides in {link.sides for link in system}]
    return WordTally(len(given), [*labels.values()].count(sure), len(given) - given.count(None), given.count(sure))


def word_figures(tallies: Iterable[Sequence[float]]) -> WordFigures:
    """Of all pairs together. As in `ists.metric.figures`, the fields may be arrays."""
    said, wanted, right, found = [sum(column) for column in zip(*tallies, strict=True)] or [0.0] * 4
    precision, recall = share(right, said), share(found, wanted)
    return WordFigures(precision, recall, f1(precision, recall), share(said + wanted - right - found, said + wanted))
