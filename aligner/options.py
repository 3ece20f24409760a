"""What a caller may ask of a training run, and what it hears back. Imports no torch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL

if TYPE_CHECKING:
    from knowledge.graph import Graph

#: The key in a training pair's metadata that says that its chunks were derived from its links.
DERIVED = "derived_chunks"


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    step: int
    steps: int
    loss: float | None = None


@dataclass(frozen=True, slots=True)
class Options:
    """The arguments of `aligner.training.train`, as each method receives them."""

    graph: "Graph | None" = None
    start_from: Path | None = None
    encoder: str | None = None
    epochs: int | None = None
    seed: int = 0
    trained_on: Mapping[str, Any] = field(default_factory=dict)
    progress: Callable[[Progress], None] = lambda progress: None
    teachers: int = 0
    scheme: Scheme = SEMEVAL
