"""Agreement by batch, by label and for each two people, each figure with a 95% bootstrap interval.

Pairs are what is resampled, since the links of one pair are not independent. Every figure is a function of sums over
pairs, so a resample is one weighted sum.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotate.projects.models import Pair, Project, parted
from annotate.quality.agreement import counted_work
from annotate.review.models import Comparison, Condition, SharedLink
from ists.metric import Figures, Tally, figure_names

RESAMPLES = 1000
#: More pairs than this are pooled into so many groups, which are resampled in their place.
MOST_GROUPS = 200
#: From fewer pairs, a bootstrap interval would be far too narrow.
FEWEST_PAIRS = 5

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class BatchAgreement:
    """A pilot has a row of its own, and its pairs are not in that of their batch."""

    name: str
    batch: int | None
    pilot: int | None
    pairs: int
    f1: dict[str, Estimate | None]
    type_alpha: Estimate | None
    #: Its last F1 figure less that of the row before.
    change: Estimate | None


@dataclass(frozen=True)
class LabelAgreement:
    label: str
    #: The shared links that someone gave it.
    links: int
    #: Where one person gave it, how often another did too.
    agreement: Estimate | None


@dataclass(frozen=True)
class CoupleAgreement:
    first: str
    second: str
    pairs: int
    f1: dict[str, Estimate | None]


@dataclass(frozen=True)
class Breakdown:
    condition: str
    batches: list[BatchAgreement]
    labels: list[LabelAgreement]
    couples: list[CoupleAgreement]

    @property
    def name(self) -> str:
        return Condition(self.condition).label


def breakdowns(
    project: Project, *, hidden: QuerySet[Pair], batch: int | None = None, pilot: int | None = None
) -> list[Breakdown]:
    """One for each condition that has figures, blind first. `batch` or `pilot` narrows the labels and the couples."""
    counted = counted_work(project, hidden)
    fields = ("condition", "pair", "pair__batch", "pair__assignment", "first", "second", *Tally._fields)
    comparisons = defaultdict(list)
    for condition, *row in Comparison.objects.filter(counted).values_list(*fields):
        comparisons[condition].append(row)
    links = defaultdict(list)
    for condition, pair, types in SharedLink.objects.filter(counted).values_list("condition", "pair", "types"):
        links[condition].append((pair, types))
    study = _Study(project, {user for rows in comparisons.values() for row in rows for user in row[3:5]}, batch, pilot)
    return [study.breakdown(each, comparisons[each], links[each]) for each in Condition.values if each in comparisons]


#: A pilot's or a batch's: whether it is a batch, and its number.
_Part = tuple[bool, int]


class _Study:
    def __init__(self, project: Project, users: Iterable[int], batch: int | None, pilot: int | None) -> None:
        self.scheme = project.scheme
        self.batches = {each.pk: each for each in project.batches.all()}
        self.pilots = dict(project.assignments.exclude(pilot=None).values_list("pk", "pilot"))
        self.names = dict(User.objects.filter(pk__in=users).values_list("pk", "username"))
        self.only = (False, pilot) if pilot else (True, batch) if batch else None

    def breakdown(self, condition: str, rows: list[list[Any]], links: list[tuple[int, str]]) -> Breakdown:
        places: dict[int, _Part] = {
            pair: (False, self.pilots[given] or 0) if given in self.pilots else (True, self.batches[batch].number)
            for pair, batch, given, *_ in rows
        }
        parts = sorted(set(places.values()))
        numbers = {part: number for number, part in enumerate(parts)}
        # The two tables were read one after the other, so a pair may be in the second alone.
        links = [link for link in links if link[0] in places]
        pairs, tallies = np.array([row[0] for row in rows]), np.array([row[5:] for row in rows], dtype=float)
        link_pairs = np.array([pair for pair, _ in links], dtype=int)
        labels, votes = self._votes([types for _, types in links])
        of_row, of_link = (
            np.array([numbers[places[pk]] for pk in ids.tolist()], dtype=int) for ids in (pairs, link_pairs)
        )

        batches: list[BatchAgreement] = []
        previous = None
        names = {(True, each.number): str(each) for each in self.batches.values()}
        for number, (is_batch, own) in enumerate(parts):
            count, f1 = _resampled(pairs[of_row == number], tallies[of_row == number], _f1)
            alpha = _resampled(link_pairs[of_link == number], votes[of_link == number], _alpha)[1]
            change = None
            if previous is not None:
                # The two rows share their random weights, so their resamples are set against each other shifted.
                size = min(len(f1), len(previous))
                shifted = np.concatenate([previous[:1], np.roll(previous[1:size], 1, axis=0)])
                change = _estimates(f1[:size] - shifted)[-1]
            batches.append(
                BatchAgreement(
                    names[True, own] if is_batch else f"Pilot {own}",
                    *((own, None) if is_batch else (None, own)),
                    pairs=count,
                    f1=self._named(f1),
                    type_alpha=_estimates(alpha)[0],
                    change=change,
                )
            )
            previous = f1

        shown = np.array([self.only in (None, part) for part in parts])
        by_couple = defaultdict(list)
        for index in np.flatnonzero(shown[of_row]).tolist():
            by_couple[tuple(sorted(self.names[user] for user in rows[index][3:5]))].append(index)
        couples = []
        for (first, second), indices in sorted(by_couple.items()):
            count, f1 = _resampled(pairs[indices], tallies[indices], _f1)
            couples.append(CoupleAgreement(first, second, count, self._named(f1)))
        return Breakdown(
            condition, batches, _by_label(labels, link_pairs[shown[of_link]], votes[shown[of_link]]), couples
        )

    def _named(self, f1: Array) -> dict[str, Estimate | None]:
        estimates = dict(zip(Figures._fields, _estimates(f1), strict=True))
        return {field: estimates[field] for field in figure_names(self.scheme)}

    def _votes(self, links: list[str]) -> tuple[list[str], Array]:
        """The labels that were given, and for each link [links, 2 * labels]: how many people gave each label, and then
        its entry on the diagonal of Krippendorff's coincidence matrix.
        """
        cases = {types: Counter(map(self.scheme.current, parted(types))) for types in set(links)}
        used = {label for case in cases.values() for label in case}
        labels = [label for label in self.scheme.offered if label in used]
        given = np.array([[case[label] for label in labels] for case in cases.values()], dtype=float)
        given = given.reshape(len(cases), len(labels))
        matching = given * (given - 1) / np.maximum(given.sum(axis=1, keepdims=True) - 1, 1)
        numbers = {types: number for number, types in enumerate(cases)}
        return labels, np.hstack([given, matching])[[numbers[types] for types in links]]


def _by_label(labels: list[str], pairs: NDArray[Any], votes: Array) -> list[LabelAgreement]:
    rows = []
    for number, label in enumerate(labels):
        # Only the pairs that have the label say anything of it.
        if (has := votes[:, number] > 0).any():
            own = votes[:, [number, len(labels) + number]][has]
            shares = _resampled(pairs[has], own, lambda sums: sums[:, 1:] / sums[:, :1])[1]
            rows.append(LabelAgreement(label, int(has.sum()), _estimates(shares)[0]))
    return rows


@lru_cache(maxsize=32)
def _weights(groups: int) -> Array:
    """[1 + RESAMPLES, groups]: each group once, and then how often each resample drew it. The same at every visit."""
    drawn = np.random.default_rng(0).integers(groups, size=(RESAMPLES, groups)) + groups * np.arange(RESAMPLES)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=RESAMPLES * groups).reshape(RESAMPLES, groups)
    return np.vstack([np.ones(groups), counts])


def _resampled(pairs: NDArray[Any], rows: Array, figures: Callable[[Array], Array]) -> tuple[int, Array]:
    """The number of pairs, and `figures` of the sums of `rows`: for the data, and then for each resample if any."""
    distinct, place = np.unique(pairs, return_inverse=True)
    groups = min(len(distinct), MOST_GROUPS)
    sums = np.zeros((groups, rows.shape[1]))
    for column, values in enumerate(rows.T if groups else ()):
        sums[:, column] = np.bincount(place % groups, values, groups)
    weights = _weights(groups) if groups >= FEWEST_PAIRS else np.ones((1, groups))
    with np.errstate(divide="ignore", invalid="ignore"):
        return len(distinct), figures(weights @ sums)


def _f1(sums: Array) -> Array:
    """`ists.metric.figures`, for each row of tallies."""
    precision, recall = sums[:, 1:5] / sums[:, :1], sums[:, 6:10] / sums[:, 5:6]
    return np.nan_to_num(2 * precision * recall / (precision + recall))


def _alpha(sums: Array) -> Array:
    """Krippendorff's nominal α, for each row of summed votes. Its library takes one data set at a time."""
    given, matching = np.hsplit(sums, 2)
    total = given.sum(axis=1)
    return np.asarray(1 - (total - 1) * (total - matching.sum(axis=1)) / (total**2 - (given**2).sum(axis=1)))[:, None]


def _estimates(figures: Array) -> list[Estimate | None]:
    """For each column: its first row, with the middle 95% of the others. None where it is undefined."""
    estimates: list[Estimate | None] = []
    for value, resamples in zip(figures[0].tolist(), np.sort(figures[1:], axis=0).T, strict=True):
        defined = resamples[np.isfinite(resamples)]
        tail = len(defined) // 40
        low, high = (float(defined[tail]), float(defined[-1 - tail])) if len(defined) else (None, None)
        estimates.append(Estimate(value, low, high) if np.isfinite(value) else None)
    return estimates
