"""A round of quick learning: refit the heads on the live model's foundation, and put them live if the gate agrees."""

import tempfile
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from aligner.catalog import REFITTABLE
from annotate.graph.store import graph_for
from annotate.jobs.runs import Run
from annotate.learning.candidates import Answers, Exposure, commit, describe, is_among, judge
from annotate.learning.pruning import prune
from annotate.learning.split import Snapshot, fold_of, key_of, question, take_snapshot
from annotate.learning.versions import next_number
from annotate.review.models import Gold
from annotate.suggestions import archives
from annotate.suggestions.live import fetched, live_model, loaded
from annotate.suggestions.models import Version
from ists.links import Link
from ists.scheme import Scheme

if TYPE_CHECKING:
    from aligner.base import Aligner
    from aligner.refit.model import Heads
    from aligner.refit.sheets import Sheet
    from aligner.refit.training import Refitter

#: A round reads this many of the newest gold pairs, which bounds its time. Full retraining reads them all.
NEWEST_GOLD = 500
FOLDS = 4
#: A worker keeps the encodings of this many projects.
_KEPT_PROJECTS = 4


def refit(run: Run) -> dict[str, object]:
    """A candidate that the gate turns down is not kept, since another comes ten pairs later."""
    project, live = run.project, live_model(run.project)
    if not project.learns_quickly or live.method not in REFITTABLE:
        return _ended(run, "Quick learning was stopped before this round began.")
    run.update(done=0, total=0, message="Loading the model", error="")
    with run.committing():
        archives.discard_strays(project)
    prune(run)
    snapshot, start = take_snapshot(run, project, newest=NEWEST_GOLD), fetched(live, run)
    from aligner.refit.model import parts_of  # Brings in torch, which the web process must do without.

    foundation, live_heads = parts_of(loaded(start)[0])
    refitter = _refitter(foundation, project.pk, project.suggestion_round, project.scheme)
    sheets = _read(run, refitter, [*snapshot.training, *snapshot.held_out])
    training = [gold for gold in snapshot.training if gold.pair_id in sheets]
    if not training:
        return _ended(run, "There is no gold to learn from, apart from the held-out pairs.")

    networks = Exposure.of(live, project.scheme).networks
    heads, crossed = _fitted(run, refitter, sheets, training, snapshot)
    # The foundation has seen some pairs itself if it was retrained, and no fold can undo that.
    known = {gold.pair_id for gold in training if is_among(gold.pair, networks)}
    crossed = {pair: links for pair, links in crossed.items() if pair not in known}
    held_out = [gold.pair_id for gold in snapshot.held_out if gold.pair_id in sheets]
    answers = {**crossed, **{pair: refitter.answer(heads, sheets[pair]) for pair in held_out}}

    def ask_live(golds: Sequence[Gold]) -> list[list[Link]]:
        return [refitter.answer(live_heads, sheets[gold.pair_id]) for gold in golds]

    verdict, deciding = judge(run, snapshot, answers, live, ask_live)
    if not verdict.promoted:
        return _ended(run, f"“{live.name}” stays live. {verdict.reason}")
    version = Version(
        project=project,
        number=next_number(project),
        method=live.method,
        quick=True,
        base=live.base().version,
        training_pairs=len(training),
        gate=verdict.to_json(),
    )
    with tempfile.TemporaryDirectory(prefix="ligature-refitting-") as scratch:
        folder = Path(scratch, "model")
        heads.save(folder, start, project.scheme)
        Exposure(networks, {key_of(gold.pair) for gold in training}, crossed).save(folder)
        describe(folder, version, snapshot, deciding)
        archives.store(version, folder)
    if not commit(run, version, live):
        return _ended(run, "The project's models changed during this round, so its result was dropped.")
    return {"version": version.pk, "promoted": True}


def _ended(run: Run, outcome: str) -> dict[str, object]:
    run.log(outcome)
    run.update(message=outcome, done=0, total=0)
    return {"version": None, "promoted": False}


@lru_cache(maxsize=_KEPT_PROJECTS)
def _refitter(foundation: "Aligner", project: int, suggestion_round: int, scheme: Scheme) -> "Refitter":
    """A new round of suggestions means that the graph has changed, and with it what the model makes of a pair."""
    from aligner.refit.training import Refitter

    return Refitter(foundation, scheme)


def forget_encodings() -> None:
    """Free the memory that quick learning holds between rounds."""
    _refitter.cache_clear()
    loaded.cache_clear()


def _read(run: Run, refitter: "Refitter", golds: Sequence[Gold]) -> dict[int, "Sheet"]:
    def report(done: int, total: int) -> None:
        run.progress(done, total, "Reading the new gold")

    sheets = refitter.read([*map(question, golds)], graph_for(run.project), report)
    if too_long := [gold.pair.key for gold, sheet in zip(golds, sheets, strict=True) if sheet is None]:
        run.log(f"These pairs are too long for the model, and are left out: {', '.join(too_long)}.")
    return {gold.pair_id: sheet for gold, sheet in zip(golds, sheets, strict=True) if sheet is not None}


def _fitted(
    run: Run, refitter: "Refitter", sheets: Mapping[int, "Sheet"], training: Sequence[Gold], snapshot: Snapshot
) -> tuple["Heads", Answers]:
    """Heads that have learnt from all the training gold, and each pair's answer by heads that have not seen it."""
    lessons = [
        (fold_of(gold.pair, FOLDS), refitter.lesson(sheets[gold.pair_id], gold.applied_to(gold.pair, refitter.scheme)))
        for gold in training
    ]
    asked = [(fold_of(gold.pair, FOLDS), gold.pair_id) for gold in snapshot.distinct_training if gold.pair_id in sheets]
    answers: dict[int, Sequence[Link]] = {}
    for fold in range(FOLDS):
        run.progress(fold, FOLDS + 1, "Refitting the heads")
        heads = refitter.fit([lesson for its, lesson in lessons if its != fold])
        answers |= {pair: refitter.answer(heads, sheets[pair]) for its, pair in asked if its == fold}
    return refitter.fit([lesson for _, lesson in lessons]), answers
