"""A project's live model with its view of the graph, as a worker holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from annotate.graph.services import graph_for
from annotate.learning.live import live_model
from annotate.projects.models import Project
from ists.pairs import Pair
from ists.suggestions import Suggestion
from knowledge.graph import Graph

if TYPE_CHECKING:
    from aligner.base import Aligner


@dataclass(frozen=True)
class LiveAligner:
    name: str
    aligner: "Aligner"
    graph: Graph

    def align(self, pairs: Sequence[Pair]) -> list[Suggestion]:
        return self.aligner.align(pairs, self.graph)


def live_aligner(project: Project) -> LiveAligner:
    """Asked for before each batch, so that a promotion or a changed graph needs no restart."""
    model = live_model(project)
    return LiveAligner(model.name, _load(model.folder()), graph_for(project))


@lru_cache(maxsize=2)
def _load(folder: Path) -> "Aligner":
    from aligner.loading import load_aligner  # Brings in torch, which the web process must do without.

    return load_aligner(folder)
