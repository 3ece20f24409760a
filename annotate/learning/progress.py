"""Carries the trainer's progress to the job, and its losses to the run's curve."""

from statistics import fmean
from typing import Any

from aligner.options import Progress
from annotate.jobs.running import Run
from annotate.learning.models import Retraining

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
