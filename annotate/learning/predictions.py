"""A model's opinion of many pairs, inside a job."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from aligner.errors import PairTooLong
from annotate.jobs.runs import Run
from ists.pairs import Pair
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph

if TYPE_CHECKING:
    from aligner.base import Aligner

BATCH = 64


def predict(
    run: Run, folder: Path, pairs: Sequence[Pair], graph: Graph, *, stage: str
) -> Iterator[Sequence[SuggestedLink]]:
    """Each pair's links. A pair that the model refuses is named in the log, and gets none."""
    if not pairs:
        return
    from aligner.loading import load_aligner  # Brings in torch, which the web process must do without.

    run.update(done=0, total=len(pairs), message=stage)
    aligner = load_aligner(folder)
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        outputs = suggestions_by_id(run, aligner, batch, graph)
        run.progress(start + len(batch), len(pairs), stage)
        yield from (outputs[pair.id].links if pair.id in outputs else () for pair in batch)


def suggestions_by_id(
    run: Run, aligner: "Aligner", pairs: Sequence[Pair], graph: Graph
) -> dict[str | None, Suggestion]:
    """A pair that the model refuses is named in the log, and left out."""
    try:
        outputs = aligner.align(pairs, graph, run.project.scheme)
    except PairTooLong as error:
        return suggestions_by_id(run, aligner, without_refused(run, pairs, error), graph)
    return {pair.id: output for pair, output in zip(pairs, outputs, strict=True)}


def without_refused(run: Run, pairs: Sequence[Pair], error: PairTooLong) -> list[Pair]:
    rest = [pair for pair in pairs if pair.id != error.pair_id]
    if len(rest) == len(pairs):
        raise error
    run.log(f"{error} It is left out.")
    return rest
