"""The job that retrains: snapshot, train, score, and then one commit that makes the version and may promote it."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from aligner.errors import PairTooLong
from aligner.options import Progress
from annotate.errors import Refused
from annotate.graph.store import graph_for
from annotate.jobs.runs import Run
from annotate.learning.gate import decide
from annotate.learning.models import Retraining
from annotate.learning.predictions import predict, without_refused
from annotate.learning.split import Snapshot, lesson, question, take_snapshot
from annotate.learning.versions import go_live, locked, next_number
from annotate.projects.models import Project
from annotate.suggestions import archives
from annotate.suggestions.live import LiveModel, fetched, live_model
from annotate.suggestions.models import Version
from annotate.suggestions.verdict import Verdict
from ists.links import Link
from ists.metric import figure_names
from knowledge.graph import Graph


def retrain(run: Run) -> None:
    project = _project(run)
    run.update(done=0, total=0, message="Reading the gold", error="")
    with run.committing():
        archives.discard_strays(project)
    base = live_model(project).base()
    snapshot = take_snapshot(run, project)
    if not snapshot.training:
        raise Refused(f"{project} has no gold to train on, apart from {len(snapshot.held_out)} held-out pairs.")
    run.log(f"Training on {len(snapshot.training)} pairs, from “{base.name}”. {len(snapshot.held_out)} are held out.")
    graph = graph_for(project)
    with tempfile.TemporaryDirectory(prefix="ligature-retraining-") as scratch:
        folder = Path(scratch, "model")
        trained = _train(run, snapshot, base, graph, folder)
        answers = _answers(run, folder, snapshot, graph, "the candidate")
        _write_json(folder / "gold.json", _listing(snapshot))
        while True:
            project.refresh_from_db(fields=["aligner"])  # The scheme stays the one that the run began with.
            live = live_model(project)
            version = Version(
                project=project,
                number=next_number(project),
                method=base.method,
                base=base.version,
                training_pairs=trained,
                gate=_judge(run, snapshot, answers, graph, live, base.method).to_json(),
            )
            _write_json(folder / "metrics.json", version.gate)
            archives.store(version, folder)
            if _commit(run, version, live):
                return
            run.log("The project's models changed meanwhile, so the gate is run again.")


def _project(run: Run) -> Project:
    return run.project


def _train(run: Run, snapshot: Snapshot, base: LiveModel, graph: Graph, folder: Path) -> int:
    project, start = _project(run), fetched(base, run)
    run.update(message="Loading the model")
    from aligner.training import train  # Brings in torch, which the web process must do without.

    pairs = [lesson(gold, project.scheme) for gold in snapshot.training]
    while True:
        try:
            train(
                pairs,
                folder,
                method=base.method,
                graph=graph,
                # These fit the confidences, and no weight.
                held_out=[lesson(gold, project.scheme) for gold in snapshot.held_out],
                start_from=start,
                scheme=project.scheme,
                trained_on={"project": str(run.project), "started_from": base.name},
                progress=Reporter(run),
            )
        except PairTooLong as error:
            pairs = without_refused(run, pairs, error)
        else:
            return len(pairs)


def _answers(run: Run, folder: Path, snapshot: Snapshot, graph: Graph, name: str) -> list[list[Link]]:
    questions = [question(gold) for gold in snapshot.deciding]
    predicted = predict(run, folder, questions, graph, stage=f"Scoring {name} on the held-out pairs")
    return [[suggested.link for suggested in links] for links in predicted]


def _judge(
    run: Run, snapshot: Snapshot, answers: Sequence[Sequence[Link]], graph: Graph, live: LiveModel, method: str
) -> Verdict:
    from annotate.learning.scores import compare

    scores, scheme = None, _project(run).scheme
    if snapshot.deciding:
        gold = [gold.applied_to(gold.pair, scheme) for gold in snapshot.deciding]
        scores = compare(gold, answers, _answers(run, fetched(live, run), snapshot, graph, f"“{live.name}”"), scheme)
        names = figure_names(scheme)
        for name, figures in (("The candidate", scores.candidate), (f"“{live.name}”", scores.live)):
            said = f"{names['ali']} {figures.ali:.3f}, {names['type_score']} {figures.type_score:.3f}"
            run.log(f"{name} on {len(gold)} pairs: {said}")
    promoted, reason = decide(scores, len(snapshot.held_out), snapshot.distinct, scheme)
    if live.method != method:
        promoted, reason = False, f"The project's aligner was changed to “{live.method}” during the run."
    counts = len(snapshot.held_out), len(snapshot.deciding), len(snapshot.unswayed)
    return Verdict(promoted, reason, live.name, *counts, scores)


def _commit(run: Run, version: Version, judged_against: LiveModel) -> bool:
    """The version, its promotion and the job's end are one commit, so a second attempt never finds half of them."""
    verdict = version.verdict
    assert verdict is not None
    outcome = f"{version} {'was promoted' if verdict.promoted else 'was not promoted'}. {verdict.reason}"
    saved = False
    try:
        with run.committing():
            project = locked(version.project)
            if live_model(project) != judged_against or next_number(project) != version.number:
                return False
            version.save()
            Retraining.objects.filter(job=run.job).update(version=version)
            if verdict.promoted:
                go_live(project, version, by_gate=True)
            run.log(outcome)
            run.update(message=outcome, done=0, total=0)
            run.finish({"version": version.pk, "promoted": verdict.promoted})
            saved = True
    finally:
        if not saved:
            version.archive.delete(save=False)
    return True


def _listing(snapshot: Snapshot) -> dict[str, list[str]]:
    return {name: [gold.pair.key for gold in part] for name, part in snapshot.parts.items()}


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


POINTS_PER_STAGE = 40


class Reporter:
    """The trainer's callback. It raises Stopped, and so ends the training, once the job is cancelled."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.stage = ""
        self.curves: dict[str, list[tuple[float, float]]] = {}
        self.recent: list[float] = []

    def __call__(self, progress: Progress) -> None:
        if progress.stage != self.stage:
            self.stage, self.recent = progress.stage, []
            self.run.log(progress.stage)
        self.run.progress(progress.step, progress.steps, progress.stage)
        if progress.loss is not None:
            self.recent.append(progress.loss)
            if len(self.recent) * POINTS_PER_STAGE >= progress.steps or progress.step == progress.steps:
                self._add_point(progress.step / progress.steps)

    def _add_point(self, share: float) -> None:
        self.curves.setdefault(self.stage, []).append((round(share, 4), round(fmean(self.recent), 4)))
        self.recent = []
        losses: list[dict[str, Any]] = [{"stage": stage, "points": points} for stage, points in self.curves.items()]
        Retraining.objects.filter(job__in=self.run.claimed).update(losses=losses)
