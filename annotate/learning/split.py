"""Which gold is trained on and which is held out for the gate, as one run sees it."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import ists.pairs
from annotate.jobs.runs import Run
from annotate.learning.models import Doubt, Glimpse, Placement, Retraining
from annotate.projects.duplicates import fingerprint
from annotate.projects.models import Pair, Project
from annotate.review.gold import gold_of
from annotate.review.models import Gold
from ists.scheme import Scheme

#: One distinct pair in this many is held out.
ONE_IN = 5
#: While blind pairs are at most this share of the gold, all are held out, even where chance brings more than a fifth.
#: Past it the project is largely blind on purpose, and holding them all out would leave little to learn from.
BLIND_CEILING = 0.3


def place(gold: Collection[str], blind: Collection[str], placed: Mapping[str, bool]) -> dict[str, bool]:
    """Whether each fingerprint in `gold` that is not yet `placed` is held out.

    Blind pairs go first. The others fill up the fifth in the order of their fingerprints, which is
    as good as random and knows nothing of their labels.
    """
    new = sorted((key for key in gold if key not in placed), key=lambda key: (key not in blind, key))
    vacancies = len(gold) // ONE_IN - sum(placed.get(key, False) for key in gold)
    if len(blind) <= BLIND_CEILING * len(gold):
        vacancies = max(vacancies, sum(key in blind for key in new))
    return {key: rank < vacancies for rank, key in enumerate(new)}


#: On SQLite, annotators' saves wait for each commit.
_ROWS_PER_COMMIT = 2000


@dataclass(frozen=True)
class Snapshot:
    """`held_out` and `distinct_training` have one gold for each distinct pair."""

    training: list[Gold]
    held_out: list[Gold]
    distinct_training: list[Gold]
    #: The ids of the gold that a model may have swayed.
    swayed: Collection[int]

    def unswayed_among(self, golds: Sequence[Gold]) -> list[Gold]:
        return [gold for gold in golds if gold.pk not in self.swayed]

    def deciding_among(self, golds: Sequence[Gold]) -> list[Gold]:
        unswayed = self.unswayed_among(golds)
        return unswayed if len(unswayed) >= ENOUGH_UNSWAYED else list(golds)

    def recorded(self, deciding: Sequence[Gold]) -> dict[str, list[int]]:
        """As `Retraining.snapshot`."""
        parts = {"training": self.training, "held_out": self.held_out, "deciding": deciding}
        return {name: [gold.pk for gold in part] for name, part in parts.items()}


def key_of(pair: Pair) -> str:
    return fingerprint(pair.tokens1, pair.tokens2)


def fold_of(pair: Pair, folds: int) -> int:
    """Duplicates share a fold, and a pair keeps its own from one run to the next."""
    return zlib.crc32(key_of(pair).encode()) % folds


def take_snapshot(run: Run, project: Project, newest: int | None = None) -> Snapshot:
    """Read the gold, or its `newest` pairs, give each new pair its side for good, and record both with the run."""
    golds = list(gold_of(project).order_by("-pk")[:newest] if newest else gold_of(project))
    groups: dict[str, list[Gold]] = defaultdict(list)
    for gold in golds:
        groups[key_of(gold.pair)].append(gold)
    recorded = dict(project.placements.values_list("fingerprint", "held_out"))
    sides = _inherited(groups, recorded) | recorded
    blind = {key for key, group in groups.items() if any(gold.pair.blind for gold in group)}
    sides |= place(groups, blind, sides)

    hinted = changed_after_hint(project)

    def swayed(gold: Gold) -> bool:
        return gold.assisted or gold.pair_id in hinted

    held_out = [min(group, key=swayed) for key, group in groups.items() if sides[key]]
    training = [gold for key, group in groups.items() if not sides[key] for gold in group]
    distinct = [min(group, key=swayed) for key, group in groups.items() if not sides[key]]
    snapshot = Snapshot(training, held_out, distinct, {gold.pk for gold in golds if swayed(gold)})
    last = max((gold.pk for gold in golds), default=0)
    placements = [
        Placement(project=project, fingerprint=key, held_out=sides[key]) for key in groups if key not in recorded
    ]
    for start in range(0, len(placements), _ROWS_PER_COMMIT):
        with run.committing():
            Placement.objects.bulk_create(placements[start : start + _ROWS_PER_COMMIT])
    with run.committing():
        Project.objects.filter(pk=project.pk, quick_seen__lt=last).update(quick_seen=last)
        Retraining.objects.filter(job=run.job).update(
            snapshot=snapshot.recorded(snapshot.deciding_among(held_out)),
            gold_count=len(golds),
            newest_gold=last,
            losses=[],
        )
    return snapshot


def changed_after_hint(project: Project, system: str = "") -> set[int]:
    """The pairs whose gold was changed after the audit, or a comparison, showed a system's opinion of it.

    With `system`, comparisons of other systems do not count. The audit does not record which model it asked.
    """
    findings = project.findings.filter(kind=Doubt.MODEL, gold__current=False)
    glimpses = Glimpse.objects.filter(gold__pair__project=project, gold__current=False)
    hints = findings, glimpses.filter(system=system) if system else glimpses
    return {pair for each in hints for pair in each.values_list("gold__pair", flat=True)}


def _inherited(groups: Mapping[str, Sequence[Gold]], recorded: Mapping[str, bool]) -> dict[str, bool]:
    """A pair whose text was corrected stays on the side that it had."""
    sides = {}
    for key, group in groups.items():
        for gold in group if key not in recorded else ():
            pair: Pair | None = gold.pair
            while pair and key not in sides:
                if (pair := pair.replaces) and (earlier := key_of(pair)) in recorded:
                    sides[key] = recorded[earlier]
    return sides


def lesson(gold: Gold, scheme: Scheme) -> ists.pairs.Pair:
    """The pair to learn from. Derived boundaries are left out, so that the chunker does not take them for true."""
    pair = gold.applied_to(gold.pair, scheme)
    return replace(pair, chunks1=None, chunks2=None) if gold.derived_chunks else pair


def question(gold: Gold, *, gold_chunks: bool = False) -> ists.pairs.Pair:
    """The pair as the queue would give it to a model: with its file's chunks if it had any, and nothing of its gold.

    `gold_chunks` gives it the gold's boundaries instead. Those that were derived from links would give the links away.
    """
    pair = gold.pair.to_ists()
    if gold_chunks:
        pair = replace(pair, chunks1=tuple(gold.chunks1), chunks2=tuple(gold.chunks2))
    return replace(pair, chunks1=None, chunks2=None) if gold.derived_chunks else pair


#: With this many pairs to score whose gold no model swayed (blind or imported), they alone decide.
ENOUGH_UNSWAYED = 50
