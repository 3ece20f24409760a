"""A release's data files, written in one pass, and the counts that its card gives of them.

What a record says of its making is built here key by key. Nothing of an export's provenance is passed on whole.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson

from annotate.errors import Refused
from annotate.exchange.records import Settled, settled_pairs
from annotate.jobs.runs import Run
from annotate.projects.models import Project, State
from annotate.publishing.models import Release
from annotate.publishing.names import Pseudonyms, Redaction, told_values
from annotate.publishing.splits import Plan
from annotate.review.models import Condition, Gold
from ists.links import Link
from ists.pairs import Pair
from ists.published import NUMBER, TEXT, TRUTH, format_published
from ists.records import Record
from ists.writing import Format, formats_for, writing

#: The folders of JSON Lines: gold, each person's last submissions, and what those were before they saw feedback.
GOLD, ANNOTATIONS, BEFORE_FEEDBACK = "gold", "annotations", "before-feedback"
_OF_WORK = {"annotator": TEXT, "condition": TEXT, "suggested_by": TEXT, "independent": TRUTH}
PROVENANCE = {
    GOLD: {"origin": TEXT, "condition": TEXT, "batch": NUMBER, "annotations": NUMBER},
    ANNOTATIONS: _OF_WORK,
    BEFORE_FEEDBACK: _OF_WORK,
}
MAX_COLUMNS = 500


@dataclass
class Counts:
    """Pairs, unless said otherwise."""

    splits: Counter[str] = field(default_factory=Counter)
    #: By the batch's number.
    batches: Counter[int] = field(default_factory=Counter)
    origins: Counter[str] = field(default_factory=Counter)
    conditions: Counter[str] = field(default_factory=Counter)
    #: Assisted pairs by the system that was shown, which is empty where that is not known.
    systems: Counter[str] = field(default_factory=Counter)
    derived_chunks: int = 0
    #: Links, by label or modifier and by split.
    tags: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: Annotations, by pseudonym.
    people: Counter[str] = field(default_factory=Counter)
    #: The links of assisted annotations, by system and by whether they were `accepted`, `changed` or `added`.
    links_made: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: The folders of JSON Lines, each with a split that it has records of.
    filled: set[tuple[str, str]] = field(default_factory=set)
    named_ids: int = 0


class Contents:
    def __init__(self, release: Release, folder: Path, redaction: Redaction) -> None:
        self.project, self.folder, self.redaction = release.project, folder, redaction
        self.scheme = self.project.scheme
        self.formats = [each for each in formats_for(self.scheme) if each != Format.JSONL]
        self.pseudonyms, self.counts = Pseudonyms(self.project), Counts()
        #: From each column's name in the project to its name in the release.
        self.columns: dict[str, str] = {}
        for name in _all_columns(self.project) if release.hidden_columns else self.project.shown_columns:
            shown = redaction.title(name, "the columns' names")
            while shown in self.columns.values():
                shown += "_"
            self.columns[name] = shown
        self._writers: dict[str, list[Callable[[Pair], object]]] = {}
        self._lines: dict[Path, list[bytes]] = defaultdict(list)

    def write(self, run: Run, plan: Plan) -> None:
        """A pair that has lost its gold since the plan was made is passed over."""
        total = plan.size
        with ExitStack() as files:
            for splits in plan.portions():
                run.progress(self.counts.splits.total(), total, "Writing the files")
                gold = Gold.objects.filter(pair__in=splits, current=True).order_by("pair__position")
                standing = gold.values_list("pair", "pair__state", "pair__batch__number")
                batches = {pair: number for pair, state, number in standing if state == State.GOLD}
                for settled in list(settled_pairs(gold, self.scheme)):
                    if settled.pair in batches:
                        self._add(settled, splits[settled.pair], batches[settled.pair], files)
                self._flush()

    def _add(self, settled: Settled, split: str, batch: int, files: ExitStack) -> None:
        made = {"origin": settled.origin, "condition": settled.condition, "batch": batch}
        record = replace(
            settled.record,
            metadata=self._cells(settled.record.metadata),
            provenance={**made, "annotations": len(settled.work)},
        )
        self._add_line(GOLD, split, record)
        if split not in self._writers:
            for each in self.formats:
                (self.folder / each).mkdir(exist_ok=True)
            opened = (writing(self.folder / each, split, each, self.scheme) for each in self.formats)
            self._writers[split] = [files.enter_context(each) for each in opened]
        for write in self._writers[split]:
            write(record)
        for work in settled.work:
            self._add_work(record, work, split)
        self._count(settled, split, batch)

    def _add_work(self, gold: Record, work: Mapping[str, Any], split: str) -> None:
        person, system = self.pseudonyms.of(work["annotator"]), self._system(work["suggested_by"])
        made = {"annotator": person, "condition": work["condition"], "suggested_by": system}
        independent = work["revision"] == work["independent_revision"]
        self._add_line(ANNOTATIONS, split, _as_made(gold, work, {**made, "independent": independent}), person)
        if earlier := work.get("independent"):
            self._add_line(BEFORE_FEEDBACK, split, _as_made(gold, earlier, {**made, "independent": True}), person)
        self.counts.people[person] += 1
        if system:
            self.counts.links_made.update((system, link["origin"]) for link in work["links"] if link.get("origin"))

    def _count(self, settled: Settled, split: str, batch: int) -> None:
        counts, record = self.counts, settled.record
        counts.splits[split] += 1
        counts.batches[batch] += 1
        counts.origins[settled.origin] += 1
        counts.conditions[settled.condition] += 1
        counts.derived_chunks += not record.chunked
        counts.named_ids += self.redaction.names_someone(record.id or "")
        counts.tags.update((tag, split) for link in record.links or () for tag in link.tags)
        if settled.condition == Condition.ASSISTED:
            shown = told_values(settled.told or {"annotations": settled.work}, "suggested_by")
            counts.systems.update({*map(self._system, shown)} or {""})

    def _system(self, name: str | None) -> str:
        return self.redaction.title(name, "the systems' names") if name else ""

    def _cells(self, metadata: Mapping[str, Any]) -> dict[str, str]:
        """As text, since one column may hold numbers in one file and words in another."""
        return {
            shown: self.redaction.prose(_text(metadata.get(name)), "the columns")
            for name, shown in self.columns.items()
        }

    def _add_line(self, kind: str, split: str, record: Record, person: str = "") -> None:
        try:
            self._lines[self.folder / path_of(kind, split, person)].append(format_published(record))
        except ValueError as error:
            raise Refused(f"Pair {record.id} has no offsets. {error} Fix its text or exclude it.") from None
        self.counts.filled.add((kind, split))

    def _flush(self) -> None:
        """A large team has more files than a process may hold open."""
        while self._lines:
            path, lines = self._lines.popitem()
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.writelines(lines)


def path_of(kind: str, split: str, person: str) -> str:
    return f"{kind}/{split}.jsonl" if kind == GOLD else f"{kind}/{split}/{person}.jsonl"


def _as_made(gold: Record, work: Mapping[str, Any], provenance: Mapping[str, Any]) -> Record:
    return replace(
        gold,
        chunks1=tuple(work["chunks1"]),
        chunks2=tuple(work["chunks2"]),
        derived_chunks=None,
        links=tuple(map(Link.from_json, work["links"])),
        provenance=provenance,
    )


def _text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else orjson.dumps(value).decode()


def _all_columns(project: Project) -> Sequence[str]:
    names = set()
    for metadata in project.pairs.filter(state=State.GOLD).values_list("metadata", flat=True).iterator(500):
        names.update(metadata)
        if len(names) > MAX_COLUMNS:
            raise Refused(f"A release holds at most {MAX_COLUMNS} columns. Leave the hidden ones out.")
    return sorted(names)
