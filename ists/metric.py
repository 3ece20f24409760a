"""The four official F1 figures of SemEval-2016 Task 2, and the same for any other scheme."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme, Unit
from ists.scheme_files import SEMEVAL

PUNCTUATION = frozenset(".,:'`?;\"-")


class Figures(NamedTuple):
    ali: float
    type: float
    score: float
    type_score: float


#: The figures' names as the task prints them.
NAMES = ("Ali", "Type", "Score", "Type+Score")


def figure_names(scheme: Scheme) -> dict[str, str]:
    """The figures that say something under a scheme, by field. The last of them counts all that a link says."""
    return (
        dict(zip(Figures._fields, NAMES, strict=True)) if scheme.scored else {"ali": "Link", "type_score": "Link+Label"}
    )


class Tally(NamedTuple):
    """One pair's share of the sums behind the figures. Tallies add up field by field."""

    system_weight: float
    system_ali: float
    system_type: float
    system_score: float
    system_type_score: float
    gold_weight: float
    gold_ali: float
    gold_type: float
    gold_score: float
    gold_type_score: float


#: What is counted, each with its weight and its link.
Cells = dict[object, tuple[float, Link]]
#: A pair with its gold links, and a system's links for it.
Answer = tuple[Pair, Sequence[Link]]


def evaluate(gold: Iterable[Pair], system: Iterable[Pair], scheme: Scheme = SEMEVAL) -> Figures:
    """Score `system` against `gold`, matching pairs by id. A pair on one side only counts as wrong."""
    return figures(tally(pair, links, scheme) for pair, links in answers_to(gold, system)[0])


def answers_to(gold: Iterable[Pair], *systems: Iterable[Pair]) -> list[list[Answer]]:
    """For each system, the same pairs: gold's, and then as pairs without links those that only a system has."""
    said = [{pair.id: pair.links or () for pair in system} for system in systems]
    pairs = list(gold)
    known = {pair.id for pair in pairs}
    pairs += [Pair(key, (), ()) for key in dict.fromkeys(chain(*said)) if key not in known]
    return [[(pair, links.pop(pair.id, ())) for pair in pairs] for links in said]


def mismatches(gold: Sequence[Pair], system: Sequence[Pair]) -> Iterator[str]:
    """Signs that two files are not of the same data set, which the figures alone would hide."""
    tokens = {pair.id: (len(pair.tokens1), len(pair.tokens2)) for pair in system}
    missing = sum(pair.id not in tokens for pair in gold)
    # A system's file may have links and no sentences.
    differing = (tokens.get(pair.id, (0, 0)) not in ((0, 0), (len(pair.tokens1), len(pair.tokens2))) for pair in gold)
    counts = {
        "Gold pairs that the system's file lacks": missing,
        "Pairs that only the system's file has": len(tokens) - len(gold) + missing,
        "Pairs whose sentences differ in length between the files": sum(differing),
    }
    return (f"{what}: {count:,}." for what, count in counts.items() if count)


def tally(gold: Pair, system_links: Iterable[Link], scheme: Scheme = SEMEVAL) -> Tally:
    """Compare one pair's gold links with a system's."""
    gold_cells = _cells(gold.links or (), gold, scheme)
    system_cells = _cells(system_links, gold, scheme)
    return Tally(*_credit(system_cells, gold_cells), *_credit(gold_cells, system_cells))


def label_tallies(gold: Pair, system_links: Iterable[Link], scheme: Scheme) -> dict[str, list[float]]:
    """For each label: its weight in the system's links and how much of that gold labels alike, then the reverse."""
    wanted, said = _cells(gold.links or (), gold, scheme), _cells(system_links, gold, scheme)
    sums: dict[str, list[float]] = defaultdict(lambda: [0.0] * 4)
    for column, cells, other in ((0, said, wanted), (2, wanted, said)):
        for cell, (weight, link) in cells.items():
            sums[link.type][column] += weight
            sums[link.type][column + 1] += weight * (cell in other and other[cell][1].type == link.type)
    return sums


def matched(gold: Pair, system_links: Iterable[Link], scheme: Scheme) -> list[tuple[Link | None, Link | None]]:
    """Each gold link with at most one of the system's, and each link that is left over with None.

    Links match if they share cells, and those that share the largest part of theirs go first.
    """
    sides = _cells(gold.links or (), gold, scheme), _cells(system_links, gold, scheme)
    wanted, said = (Counter(link for _, link in cells.values()) for cells in sides)
    shared = Counter((link, sides[1][cell][1]) for cell, (_, link) in sides[0].items() if cell in sides[1])
    matches: list[tuple[Link | None, Link | None]] = []
    for one, other in sorted(shared, key=lambda two: -shared[two] / (wanted[two[0]] + said[two[1]])):
        if one in wanted and other in said:
            del wanted[one], said[other]
            matches.append((one, other))
    return [*matches, *((link, None) for link in wanted), *((None, link) for link in said)]


def figures(tallies: Iterable[Sequence[float]]) -> Figures:
    """The F1 figures of all pairs together (not a mean over pairs).

    The fields may be arrays, so `lambda sums: figures([sums])` is a statistic for `ists.intervals`.
    """
    total = [sum(column) for column in zip(*tallies, strict=True)] or [0.0] * len(Tally._fields)
    precisions = [share(credit, total[0]) for credit in total[1:5]]
    recalls = [share(credit, total[5]) for credit in total[6:10]]
    return Figures(*map(f1, precisions, recalls))


def f1(precision: float, recall: float) -> float:
    return share(2 * precision * recall, precision + recall)


def share(part: float, whole: float) -> float:
    """Of nothing, it is 0. There is no branch, so that it works on arrays."""
    return part / (whole + (whole == 0))


def _cells(links: Iterable[Link], gold: Pair, scheme: Scheme) -> Cells:
    """A link between words or runs counts once. One between chunks counts by its cells, as the task has it.

    A cell is a token against a token, punctuation aside, and a later link takes it over. A label on one side alone
    has a cell for each of its tokens.
    """
    links = [link for link in links if link.counts_in(scheme)]
    if scheme.links != Unit.CHUNKS:
        return {link.sides: (1.0, link) for link in links}
    dropped1 = {i for i, token in enumerate(gold.tokens1) if token in PUNCTUATION}
    dropped2 = {j for j, token in enumerate(gold.tokens2) if token in PUNCTUATION}
    cells = {
        (i, j): link
        for link in links
        for i in link.source or (None,)
        if i not in dropped1
        for j in link.target or (None,)
        if j not in dropped2
    }
    rows = Counter(i for i, _ in cells)
    columns = Counter(j for _, j in cells)
    return {(i, j): (1 / max(rows[i], columns[j]) if link.aligned else 1.0, link) for (i, j), link in cells.items()}


def _credit(cells: Cells, other: Cells) -> tuple[float, float, float, float, float]:
    """The weight of `cells`, then how much of it `other` shares under each of the four figures."""
    total = ali = by_type = by_score = by_both = 0.0
    for cell, (weight, link) in cells.items():
        total += weight
        if cell in other:
            _, match = other[cell]
            overlap = len(link.tags & match.tags) / len(link.tags | match.tags)
            closeness = 1 - abs((link.score or 0) - (match.score or 0)) / 5
            ali += weight
            by_type += weight * overlap
            by_score += weight * closeness
            by_both += weight * overlap * closeness
    return total, ali, by_type, by_score, by_both
