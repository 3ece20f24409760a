"""Which split each of a project's gold pairs goes to."""

import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotate.jobs.runs import Run
from annotate.projects.duplicates import fingerprint
from annotate.projects.models import Project, Stage, State
from annotate.publishing.models import Release
from ists.splits import JOINING, SPLITS, Candidate, Placements, divide, key_of

#: No query is left open while a job reports: SQLite refuses a write from a reader that another write has overtaken.
_POSITIONS_AT_ONCE = 2000
_PAIRS_AT_ONCE = 250


@dataclass(frozen=True)
class Plan:
    """The ids of the project's pairs in their order, and what `divide` made of each."""

    pairs: NDArray[np.int64]
    splits: NDArray[np.int8]
    placements: Placements
    #: How many pairs were in each state.
    states: Counter[str]

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.splits >= 0))

    @property
    def joining(self) -> NDArray[np.int64]:
        return self.pairs[np.flatnonzero(self.splits == JOINING)]

    def portions(self) -> Iterator[dict[int, str]]:
        """The split of each pair that has one, a few pairs at a time."""
        chosen = np.flatnonzero(self.splits >= 0)
        for start in range(0, len(chosen), _PAIRS_AT_ONCE):
            some = chosen[start : start + _PAIRS_AT_ONCE]
            yield {int(pair): SPLITS[split] for pair, split in zip(self.pairs[some], self.splits[some], strict=True)}


def sentence_key(text: str) -> int:
    """The same whatever the sentence's case, spacing and punctuation. Releases store these keys."""
    return key_of(fingerprint([unicodedata.normalize("NFKC", text)], ()))


def plan_splits(run: Run, release: Release, placed: Placements) -> Plan:
    project, pairs = release.project, array("q")
    states: Counter[str] = Counter()

    def candidates() -> Iterator[Candidate]:
        originals = _originals(project)
        batches = set(project.batches.filter(stage=Stage.READY).values_list("pk", flat=True))
        for start in range(0, project.last_position, _POSITIONS_AT_ONCE):
            run.progress(start, project.last_position, "Splitting the pairs")
            end = min(start + _POSITIONS_AT_ONCE, project.last_position)
            some = project.all_pairs.filter(position__gt=start, position__lte=end).order_by("position")
            for pk, batch, state, replaces, *texts in some.values_list(
                "pk", "batch", "state", "replaces", "text1", "text2"
            ):
                states[state] += batch in batches
                if batch in batches and state != State.EXCLUDED:
                    first, second = map(sentence_key, texts)
                    pairs.append(pk)
                    identity = originals.get(replaces) or _identity(pk, first, second)
                    yield Candidate(first, second, identity, ready=state == State.GOLD)

    splits, placements = divide(candidates(), placed, seed=release.seed, dev=release.dev, test=release.test)
    return Plan(np.array(pairs), splits, placements, states)


def _identity(pk: int, first: int, second: int) -> int:
    """The id alone would not do: after a restore, a new pair may get that of a removed one."""
    return key_of(f"{pk} {first} {second}")


def _originals(project: Project) -> dict[int, int]:
    """For each pair whose text has been corrected, the identity of its first version."""
    originals: dict[int, int] = {}
    replaced = project.all_pairs.filter(state=State.REPLACED).order_by("pk")
    for pk, replaces, *texts in replaced.values_list("pk", "replaces", "text1", "text2").iterator(500):
        originals[pk] = originals.get(replaces) or _identity(pk, *map(sentence_key, texts))
    return originals
