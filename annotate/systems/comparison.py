"""Scored systems side by side, all on the same pairs of the gold as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, QuerySet, TextField
from numpy.typing import NDArray

from annotate.errors import Refused
from annotate.projects.models import Batch, Project
from annotate.review.gold import gold_of
from annotate.review.models import Gold
from annotate.systems.entrants import CHANGES, Entrant, entrants_of
from annotate.systems.models import Scoring
from annotate.systems.results import MAX_SYSTEMS, Mark, Results, unpacked
from ists.intervals import Estimate
from ists.measure import Measure
from ists.scoresheet import Gap, LabelFigures

#: With fewer pairs, bootstrap intervals come out too narrow.
FEW_PAIRS = 30


@dataclass(frozen=True)
class Choice:
    """Which systems are compared, by key, and on which gold. An empty key leaves the choice to the comparison."""

    system: Sequence[str] = ()
    batch: int | None = None
    without_trained: bool = False
    without_shown: bool = False
    #: A pair that a system lacks counts against it, and is not left out for all.
    count_lacking: bool = False
    first: str = ""
    second: str = ""
    confusion: str = ""


class Standing(NamedTuple):
    """A system, and whether it has results."""

    entrant: Entrant
    scored: datetime | None
    #: Why its results are not what scoring it now would give.
    outdated: str
    problem: str

    @classmethod
    def of(cls, entrant: Entrant, scoring: Scoring | None) -> "Standing":
        if scoring is None or scoring.scored is None:
            return cls(entrant, None, "", scoring.problem if scoring else "")
        changed = [part for part, now in entrant.stamp().items() if scoring.stamp.get(part) != now]
        # Under other labels the old results cannot even be read.
        scored = None if "scheme" in changed else scoring.scored
        return cls(entrant, scored, CHANGES[changed[0]] if changed else "", scoring.problem)


@dataclass(frozen=True, eq=False)
class Compared:
    """One system on the chosen pairs. `marked` counts by mark, before any pair is left out for a mark."""

    entrant: Entrant
    results: Results
    marked: dict[str, int]

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        return self.results.sheet.figures()

    @cached_property
    def labels(self) -> list[LabelFigures]:
        return self.results.sheet.by_label()


class Test(NamedTuple):
    first: Entrant
    second: Entrant
    gaps: dict[str, Gap]


class BatchFigures(NamedTuple):
    batch: Batch
    pairs: int
    #: In the order of the systems.
    figures: list[dict[str, float]]


@dataclass
class Counts:
    """The gold pairs of the project or the chosen batch. Each is compared, or left out for one cause."""

    gold: int = 0
    withheld: int = 0
    unscored: int = 0
    left_out: dict[str, int] = field(default_factory=dict)
    compared: int = 0


class _Listed(Aggregate):
    """Ids between commas. Reading 50,000 of them as rows takes longer than finding them."""

    function, output_field = "GROUP_CONCAT", TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


class Comparison:
    def __init__(self, project: Project, choice: Choice, *, hidden: QuerySet[Any]) -> None:
        """`hidden` gives the ids of the pairs that the reader may not see, which count nowhere."""
        self.project, self.choice, self.measure = project, choice, Measure(project.scheme)
        scorings = {each.key: each for each in project.scorings.defer("packed")}
        self.standings = {key: Standing.of(each, scorings.get(key)) for key, each in entrants_of(project).items()}
        self.batches = list(project.batches.with_pairs().only("project", "number", "name"))
        self.batch = next((each for each in self.batches if each.number == choice.batch), None)
        if choice.batch is not None and self.batch is None:
            raise Refused(f"{project} has no batch {choice.batch}.")
        self.counts = Counts()
        #: Those that were chosen and have nothing to say of this gold.
        self.absent: list[Entrant] = []
        self.systems = self._on_same_pairs(self._chosen(), self._visible_gold(hidden))

    def _chosen(self) -> dict[str, Results]:
        choice = self.choice
        for key in (*choice.system, choice.first, choice.second, choice.confusion):
            if key and key not in self.standings:
                raise Refused(f"{self.project} has no system “{key}”.")
        keys = [key for key, each in self.standings.items() if each.scored and key in (choice.system or [key])]
        if choice.system and len(keys) > MAX_SYSTEMS:
            raise Refused(f"At most {MAX_SYSTEMS} systems are compared at a time.")
        rows = self.project.scorings.filter(key__in=keys[:MAX_SYSTEMS]).exclude(scored=None)
        packed = dict(rows.values_list("key", "packed"))
        return {key: unpacked(packed[key], self.project.scheme) for key in keys if key in packed}

    def _visible_gold(self, hidden: QuerySet[Any]) -> NDArray[Any]:
        golds = gold_of(self.project).order_by()
        golds = golds.filter(pair__batch=self.batch) if self.batch else golds
        ids = np.fromstring(golds.aggregate(ids=_Listed("pk"))["ids"] or "", np.int64, sep=",")
        withheld = np.isin(ids, list(Gold.objects.filter(pair__in=hidden).values_list("pk", flat=True)))
        self.counts.gold, self.counts.withheld = len(ids), int(withheld.sum())
        return ids[~withheld]

    def _on_same_pairs(self, chosen: dict[str, Results], gold: NDArray[Any]) -> list[Compared]:
        if not chosen:
            return []
        # One system with none of these pairs would leave nothing to compare the others on.
        answered = {key: each.golds[~each.marked(Mark.LACKING)] for key, each in chosen.items()}
        if present := {key: each for key, each in chosen.items() if np.isin(gold, answered[key]).any()}:
            self.absent = [self.standings[key].entrant for key in chosen if key not in present]
            chosen = present
        shared = gold[np.logical_and.reduce([np.isin(gold, each.golds) for each in chosen.values()])]
        self.counts.unscored = len(gold) - len(shared)
        scored = {key: np.isin(results.golds, shared) for key, results in chosen.items()}
        marks = {key: results.marks[scored[key]] for key, results in chosen.items()}
        of_any, kept = np.bitwise_or.reduce(list(marks.values())), np.ones(len(shared), bool)
        for name, leave_out in (
            ("lacking", not self.choice.count_lacking),
            ("trained", self.choice.without_trained),
            ("shown", self.choice.without_shown),
        ):
            out = kept & (of_any & int(Mark[name.upper()]) > 0) & leave_out
            self.counts.left_out[name], kept = int(out.sum()), kept & ~out
        self.counts.compared = int(kept.sum())
        return [
            Compared(self.standings[key].entrant, results.only(_within(scored[key], kept)), _counted(marks[key]))
            for key, results in chosen.items()
        ]

    @cached_property
    def ranked(self) -> list[Compared]:
        """The best first, by the headline figure. Empty if no pair is left to compare them on."""
        systems = self.systems if self.counts.compared else []
        return sorted(systems, key=lambda each: -each.figures[self.measure.headline].value)

    def system(self, key: str) -> Compared | None:
        return next((each for each in self.systems if each.entrant.key == key and self.counts.compared), None)

    @cached_property
    def test(self) -> Test | None:
        """Of the two that were chosen. The best of the rest stands in for one that was not, or is not compared."""
        if len(self.ranked) < 2:
            return None
        first, second = self.system(self.choice.first), self.system(self.choice.second)
        first = first or next(each for each in self.ranked if each is not second)
        second = second or next(each for each in self.ranked if each is not first)
        return Test(first.entrant, second.entrant, first.results.sheet.against(second.results.sheet))

    @cached_property
    def confused(self) -> Compared | None:
        """The system whose confusion matrix is shown."""
        return self.system(self.choice.confusion) or next(iter(self.ranked), None)

    @cached_property
    def by_batch(self) -> list[BatchFigures]:
        if not self.ranked:
            return []
        ids, groups, sizes = np.unique(self.ranked[0].results.batches, return_inverse=True, return_counts=True)
        figures = [each.results.sheet.by_group(groups, len(ids)) for each in self.ranked]
        places = {pk: place for place, pk in enumerate(ids.tolist())}
        return [
            BatchFigures(batch, int(sizes[place]), [each[place] for each in figures])
            for batch in self.batches
            if (place := places.get(batch.pk)) is not None
        ]

    @cached_property
    def notes(self) -> list[str]:
        """Which pairs the figures are of, in sentences."""
        counts, where = self.counts, f" in batch {self.batch.number}" if self.batch else ""
        causes = {
            "that you are still annotating": counts.withheld,
            "whose gold is newer than the scoring": counts.unscored,
            "that a system lacks": counts.left_out.get("lacking"),
            "that a system was trained on": counts.left_out.get("trained"),
            "that a system was shown for": counts.left_out.get("shown"),
        }
        notes = [f"Scored on {counts.compared:,} of {_pairs(counts.gold, 'gold ')}{where}."]
        if left_out := ", ".join(f"{count:,} {cause}" for cause, count in causes.items() if count):
            notes.append(f"Left out for every system: {left_out}.")
        notes += [f"{each.name} has predictions for none of them." for each in self.absent]
        return notes

    @cached_property
    def warnings(self) -> list[str]:
        """Reasons not to take the figures at face value."""
        warnings = []
        for each in self.ranked:
            name, left = each.entrant.name, _counted(each.results.marks)
            if outdated := self.standings[each.entrant.key].outdated:
                warnings.append(f"The figures of {name} are out of date: {outdated}.")
            if left["lacking"]:
                warnings.append(f"{name} lacks {_pairs(left['lacking'])}, whose links all count as missed.")
            causes = {"was trained on": left["trained"], "was shown for": left["shown"]}
            if flattering := " and ".join(f"{cause} {count:,}" for cause, count in causes.items() if count):
                warnings.append(f"{name} {flattering} of these pairs, which flatters it.")
        if 0 < self.counts.compared < FEW_PAIRS:
            warnings.append(f"With fewer than {FEW_PAIRS} pairs, the intervals are too narrow to rely on.")
        return warnings


def _within(outer: NDArray[np.bool_], inner: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`outer`, less those of its true entries that are false in `inner`."""
    both = outer.copy()
    both[outer] = inner
    return both


def _counted(marks: NDArray[Any]) -> dict[str, int]:
    return {name.lower(): int(np.count_nonzero(marks & int(mark))) for name, mark in Mark.__members__.items()}


def _pairs(count: int, kind: str = "") -> str:
    return f"{count:,} {kind}pair{'s' * (count != 1)}"
