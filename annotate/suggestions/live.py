"""Which model suggests for a project, and that model with its graph as a worker holds it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from aligner.catalog import model_folder
from annotate.graph.store import graph_for
from annotate.jobs.runs import Run
from annotate.projects.models import Project
from annotate.suggestions import archives
from annotate.suggestions.models import Promotion, Version
from annotate.suggestions.pace import Pace
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.suggestions import Suggestion
from knowledge.graph import Graph

if TYPE_CHECKING:
    from aligner.base import Aligner

#: Projects take turns in a worker, and should not load their models anew for each turn.
LOADED_MODELS = 4

_fetched: set[Path] = set()


@dataclass(frozen=True)
class LiveModel:
    """One of the project's versions or, without one, the shipped model."""

    method: str
    version: Version | None = None

    @property
    def name(self) -> str:
        return self.version.name if self.version else self.method

    @property
    def quick(self) -> bool:
        return self.version is not None and self.version.quick

    def folder(self) -> Path:
        return archives.fetch(self.version) if self.version else model_folder(self.method)

    def base(self) -> "LiveModel":
        """Where retraining starts. It never builds on an earlier run, so gold corrected since leaves no trace."""
        return LiveModel(self.method, self.version.base) if self.version and not self.version.added else self


def live_model(project: Project) -> LiveModel:
    promotion = standing_promotions(project).select_related("version").first()
    return LiveModel(project.aligner, promotion.version if promotion else None)


def standing_promotions(project: Project) -> QuerySet[Promotion]:
    """Newest first. Each aligner has its own live version, to which a project returns with that aligner."""
    return Promotion.objects.filter(version__project=project, version__method=project.aligner, rolled_back=None)


@dataclass(frozen=True)
class LiveAligner:
    name: str
    aligner: "Aligner"
    pace: Pace
    graph: Graph
    scheme: Scheme

    def align(self, pairs: Sequence[Pair]) -> list[Suggestion]:
        began = time.monotonic()
        suggestions = self.aligner.align(pairs, self.graph, self.scheme)
        self.pace.took(pairs, time.monotonic() - began)
        return suggestions


def live_aligner(project: Project, run: Run) -> LiveAligner:
    """Asked for before each batch, so that a promotion or a changed graph needs no restart."""
    model = live_model(project)
    return LiveAligner(model.name, *loaded(fetched(model, run)), graph_for(project), project.scheme)


def fetched(model: LiveModel, run: Run) -> Path:
    """The model's folder, once its encoder is on this host too. The job shows how far a download has come."""
    from aligner.encoder.hub import fetch_encoders  # Slow to import, and only a worker needs it.

    def report(name: str, done: int, total: int) -> None:
        run.progress(done // 10**6, total // 10**6, f"Downloading {name}, which is needed once (MB)")

    folder = model.folder()
    if folder not in _fetched:
        fetch_encoders(folder, report)
        _fetched.add(folder)
    return folder


@lru_cache(maxsize=LOADED_MODELS)
def loaded(folder: Path) -> tuple["Aligner", Pace]:
    from aligner.loading import load_aligner  # Brings in torch, which the web process must do without.

    return load_aligner(folder), Pace()
