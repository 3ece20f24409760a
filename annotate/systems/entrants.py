"""The systems that a project can compare: the shipped aligners that fit it, its versions, and imported predictions."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.db.models import Func, OuterRef, Q, Subquery

from aligner.catalog import METHODS, check_serves
from aligner.errors import ModelError
from annotate.learning.split import question
from annotate.projects.models import Alignment, Project
from annotate.review.models import Gold
from annotate.suggestions.live import LiveModel
from annotate.suggestions.models import Suggestion, System
from annotate.systems.models import Prediction
from ists.scheme import Scheme

#: The parts of a stamp, and what it means when one is no longer what it was.
CHANGES = {
    "scheme": "the scheme has changed",
    "weights": "Ligature now ships other weights for it",
    "round": "the knowledge graph has changed, or suggestions were renewed",
    "predictions": "its predictions have changed",
}


@dataclass(frozen=True)
class Entrant:
    """Either a `model`, which is run over the gold, or an `imported` system."""

    project: Project
    model: LiveModel | None = None
    imported: System | None = None
    #: The model is given the gold's chunks, which makes it an entrant of its own.
    gold_chunks: bool = False
    #: How many rows an imported system has, and the id of the newest.
    rows: tuple[int, int] = (0, 0)

    @property
    def source(self) -> str:
        """Names whoever makes the links, whatever chunks they are given."""
        return self.model.name if self.model else f"imported-{self.imported and self.imported.pk}"

    @property
    def key(self) -> str:
        return self.source + ".gold-chunks" * self.gold_chunks

    @property
    def name(self) -> str:
        if self.model:
            return self.model.name + " (gold chunks)" * self.gold_chunks
        # An import may be called by a model's name, and the two must not be taken for each other.
        return str(self.imported) + " (imported)" * str(self.imported).startswith(METHODS)

    @property
    def kind(self) -> str:
        if not self.model:
            return "imported"
        return "shipped" if not self.model.version else "added" if self.model.version.added else "retrained"

    @property
    def training_known(self) -> bool:
        """Whether Ligature knows all that it was trained on."""
        return self.kind == "shipped" or bool(self.model and not self.model.base().version)

    def suggested(self, field: str) -> Q:
        """The rows whose `field` is a suggestion of this system."""
        named = {f"{field}__model": self.model.name} if self.model else {}
        return Q(**{f"{field}__system": self.imported}, **named)

    def given(self, gold: Gold) -> list[list[int] | None]:
        """The chunks that its model gets for a pair, as `Prediction.given` holds them."""
        pair = question(gold, gold_chunks=self.gold_chunks)
        return [None if chunks is None else list(chunks) for chunks in (pair.chunks1, pair.chunks2)]

    def answers(self, golds: Sequence[Gold]) -> dict[int, Alignment]:
        """What it has said of those pairs so far, by the gold's id."""
        by_pair = {gold.pair_id: gold for gold in golds}
        if self.imported:
            # Asked by pair alone, since SQLite would otherwise walk all of the system's rows.
            rows = Suggestion.objects.filter(pair__in=by_pair).exclude(system=None).order_by("pk")
            return {by_pair[row.pair_id].pk: row for row in rows if row.system_id == self.imported.pk}
        made = Prediction.objects.filter(scoring__project=self.project, scoring__key=self.key, pair__in=by_pair)
        return {by_pair[row.pair_id].pk: row for row in made if row.given == self.given(by_pair[row.pair_id])}

    def stamp(self) -> dict[str, object]:
        """All that its results depend on, apart from the gold. The keys are those of `CHANGES`."""
        stamp: dict[str, object] = {"scheme": _meaning(self.project.scheme)}
        if not self.model:
            return stamp | {"predictions": list(self.rows)}
        weights = "" if self.model.version else _weights(self.model.folder())
        return stamp | {"weights": weights, "round": self.project.suggestion_round}


def entrants_of(project: Project) -> dict[str, Entrant]:
    """By key: imported systems, shipped aligners, and then versions from the newest."""
    return {each.key: each for each in _entrants(project)}


def _entrants(project: Project) -> Iterator[Entrant]:
    # As subqueries, since SQLite would sort every row to group them.
    rows = Suggestion.objects.filter(system=OuterRef("pk"))
    count, newest = rows.values(n=Func("pk", function="COUNT")), rows.order_by("-pk").values("pk")[:1]
    for system in project.systems.annotate(count=Subquery(count), newest=Subquery(newest)):
        yield Entrant(project, imported=system, rows=(system.count, system.newest or 0))
    versions = project.versions.select_related("base").defer("gate", "base__gate")
    for model in (*map(LiveModel, METHODS), *(LiveModel(version.method, version) for version in versions)):
        try:
            check_serves(model.method, project.scheme, project.languages)
        except ModelError:
            continue
        yield Entrant(project, model)
        if project.scheme.chunked:
            yield Entrant(project, model, gold_chunks=True)


def _meaning(scheme: Scheme) -> str:
    """A digest that a new colour, key or description leaves as it is."""
    labels = [(each.name, each.sides, each.scores, each.starts_from, each.merged_into) for each in scheme.labels]
    return _digest(repr((scheme.links, labels, scheme.modifier_names, scheme.default)).encode())


@cache
def _weights(folder: Path) -> str:
    """The start of each file is enough to tell, and is quick to read."""
    starts = []
    for path in sorted(folder.glob("*.*")):
        with path.open("rb") as file:
            starts.append(file.read(1 << 18))
    return _digest(b"".join(starts))


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()
