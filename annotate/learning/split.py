"""Which gold is trained on and which is held out for the gate, as one run sees it."""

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
    """`held_out` has one gold for each distinct pair. `deciding` is all of it, or its `unswayed` part."""

    training: list[Gold]
    held_out: list[Gold]
    unswayed: list[Gold]
    distinct: int

    @property
    def deciding(self) -> list[Gold]:
        return self.unswayed if len(self.unswayed) >= ENOUGH_UNSWAYED else self.held_out

    @property
    def parts(self) -> dict[str, list[Gold]]:
        return {"training": self.training, "held_out": self.held_out, "deciding": self.deciding}


def take_snapshot(run: Run, project: Project) -> Snapshot:
    """Read the gold, give each new pair its side for good, and record both with the run."""
    golds = list(gold_of(project))
    groups: dict[str, list[Gold]] = defaultdict(list)
    for gold in golds:
        groups[fingerprint(gold.pair.tokens1, gold.pair.tokens2)].append(gold)
    recorded = dict(project.placements.values_list("fingerprint", "held_out"))
    sides = _inherited(groups, recorded) | recorded
    blind = {key for key, group in groups.items() if any(gold.pair.blind for gold in group)}
    sides |= place(groups, blind, sides)

    hinted = changed_after_hint(project)

    def swayed(gold: Gold) -> bool:
        return gold.assisted or gold.pair_id in hinted

    held_out = [min(group, key=swayed) for key, group in groups.items() if sides[key]]
    training = [gold for key, group in groups.items() if not sides[key] for gold in group]
    snapshot = Snapshot(training, held_out, [gold for gold in held_out if not swayed(gold)], len(groups))
    placements = [
        Placement(project=project, fingerprint=key, held_out=sides[key]) for key in groups if key not in recorded
    ]
    for start in range(0, len(placements), _ROWS_PER_COMMIT):
        with run.committing():
            Placement.objects.bulk_create(placements[start : start + _ROWS_PER_COMMIT])
    with run.committing():
        Retraining.objects.filter(job=run.job).update(
            snapshot={name: [gold.pk for gold in part] for name, part in snapshot.parts.items()},
            gold_count=len(golds),
            newest_gold=max((gold.pk for gold in golds), default=0),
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
                if (pair := pair.replaces) and (earlier := fingerprint(pair.tokens1, pair.tokens2)) in recorded:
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


#: With this many held-out pairs whose gold no model swayed (blind or imported), they alone decide.
ENOUGH_UNSWAYED = 50
