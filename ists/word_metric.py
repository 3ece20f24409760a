"""Precision, recall and the alignment error rate of word links (Och and Ney 2003)."""

from collections.abc import Iterable
from typing import NamedTuple

from ists.links import Link


class WordFigures(NamedTuple):
    """A system's link is right if gold has it as sure or as possible, and only a sure one can be missed."""

    precision: float
    recall: float
    f1: float
    aer: float


NAMES = ("Precision", "Recall", "F1", "AER")


def evaluate_words(pairs: Iterable[tuple[Iterable[Link], Iterable[Link]]], sure: str) -> WordFigures:
    """Each pair is gold's links and the system's, of one word a side. `sure` is the label of gold's sure links."""
    said = wanted = right = found = 0
    for gold, system in pairs:
        labels = {link.sides: link.type for link in gold}
        given = [labels.get(sides) for sides in {link.sides for link in system}]
        said, wanted = said + len(given), wanted + [*labels.values()].count(sure)
        right, found = right + len(given) - given.count(None), found + given.count(sure)
    precision, recall = right / max(said, 1), found / max(wanted, 1)
    f1 = 2 * precision * recall / (precision + recall) if found else 0.0
    return WordFigures(precision, recall, f1, 1 - (right + found) / (said + wanted) if said + wanted else 0.0)
