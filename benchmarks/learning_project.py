"""A project whose annotator knows the official gold. Set Django up before importing this."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Avg, F

from annotate.exchange.imports import import_files
from annotate.jobs.models import Queue
from annotate.jobs.runs import work
from annotate.learning.runs import request_retraining
from annotate.learning.versions import add_model
from annotate.projects.models import Project
from annotate.projects.projects import create_project
from annotate.review.annotations import save
from annotate.review.gold import gold_of
from annotate.review.models import Annotation
from annotate.review.queue import next_annotation
from annotate.review.work import Work
from annotate.suggestions.models import Version
from ists.chunks import derive
from ists.links import nearest_allowed_score
from ists.pairs import Pair
from ists.scheme_files import SEMEVAL
from ists.writing import Format, write_files


class SimulatedProject:
    """It has the default settings, 10% blind pairs among them. Its jobs run in this process, by the workers' code."""

    def __init__(self, gold: Sequence[Pair], start: Path, *, seed: int, **settings: Any) -> None:
        self.gold, self.seed = {pair.id: pair for pair in gold}, seed
        self.user = User.objects.get_or_create(username="simulated")[0]
        self.project = create_project(name=f"Benchmark {Project.objects.count() + 1}", manager=self.user, **settings)
        add_model(project=self.project, folder=start)
        random.seed(seed)
        with tempfile.TemporaryDirectory() as scratch:
            paths = write_files((pair.without_links() for pair in gold), Path(scratch), "pairs", Format.JSONL)
            import_files(project=self.project, paths=paths)

    def correct_until(self, size: int) -> None:
        work(Queue.SUGGESTIONS)
        random.seed(f"{self.seed} {size}")
        for _ in range(size - gold_of(self.project).count()):
            annotation = next_annotation(project=self.project, user=self.user)
            assert isinstance(annotation, Annotation), annotation
            save(annotation=annotation, base=0, work=_as_work(self.gold[annotation.pair.key]), submit=True)

    def retrain(self) -> Version:
        retraining = request_retraining(project=self.project)
        work(Queue.TRAINING)
        retraining.job.refresh_from_db()
        if retraining.job.error:
            raise SystemExit(retraining.job.log)
        return Version.objects.get(retraining=retraining)

    def time_the_command(self, threads: int) -> float:
        started = time.perf_counter()
        command = [sys.executable, "-m", "ligature", "retrain", self.project.name]
        subprocess.run(command, env={**os.environ, "OMP_NUM_THREADS": str(threads)}, stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - started

    def edits_per_pair(self) -> float:
        assisted = self.project.annotations.exclude(suggestion=None)
        edits: float = assisted.aggregate(edits=Avg(F("changed") + F("added") + F("removed")))["edits"]
        return edits


def _as_work(gold: Pair) -> Work:
    """The official gold within the editor's rules: regular scores, and a chunk split where a link takes part of it."""
    aligned = {link.sides: link for link in gold.links or () if link.aligned}.values()
    links = tuple(replace(link, score=nearest_allowed_score(link.type, link.score)) for link in aligned)
    chunks1 = {*(gold.chunks1 or ()), *derive((link.source for link in links), len(gold.tokens1))}
    chunks2 = {*(gold.chunks2 or ()), *derive((link.target for link in links), len(gold.tokens2))}
    return Work(tuple(sorted(chunks1)), tuple(sorted(chunks2)), links, SEMEVAL)
