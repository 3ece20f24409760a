"""A project whose annotator knows the gold. Set Django up before importing this."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Avg, F

from annotate.errors import Refused
from annotate.exchange.imports import import_files
from annotate.jobs.models import JobState, Queue, Worker
from annotate.jobs.runs import work
from annotate.learning.quick import look, standing_of, switch
from annotate.learning.runs import request_retraining
from annotate.learning.versions import add_model
from annotate.projects.models import Project
from annotate.projects.projects import create_project
from annotate.review.annotations import save, skip
from annotate.review.gold import gold_of
from annotate.review.models import Annotation
from annotate.review.queue import next_annotation
from annotate.review.work import Work
from annotate.suggestions.live import LiveModel, live_model
from annotate.suggestions.models import Version
from benchmarks.server import wait_for
from ists.chunks import derive
from ists.links import nearest_allowed_score
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.scheme_files import is_semeval
from ists.writing import Format, write_files

_QUEUES = Queue.SUGGESTIONS, Queue.TRAINING
#: What an annotator submits, given the right work and the suggestion that they were shown, if any.
Manner = Callable[[Work, Work | None], Work]


@contextmanager
def workers() -> Iterator[None]:
    """The two workers of `./run start` that run models, each as a process of its own."""
    commands = ([sys.executable, "-m", "ligature", "worker", queue] for queue in _QUEUES)
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    try:
        wait_for(lambda: all(map(Worker.alive, _QUEUES)), "the workers")
        yield
    finally:
        for process in processes:
            process.terminate()
            process.wait()


class SimulatedProject:
    """It has the default settings, 10% blind pairs among them. Without `workers`, its jobs run in this process."""

    def __init__(
        self, gold: Sequence[Pair], start: Path | None, *, seed: int, quick: bool = True, **settings: Any
    ) -> None:
        self.gold, self.seed = {pair.id: pair for pair in gold}, seed
        self.user = User.objects.get_or_create(username="simulated")[0]
        self.project = create_project(name=f"Benchmark {Project.objects.count() + 1}", manager=self.user, **settings)
        if not quick:
            switch(project=self.project, on=False)
        if start:
            add_model(project=self.project, folder=start)
        random.seed(seed)
        scheme = self.project.scheme
        with tempfile.TemporaryDirectory() as scratch:
            bare = (pair.without_links() for pair in gold)
            import_files(project=self.project, paths=write_files(bare, Path(scratch), "pairs", Format.JSONL, scheme))

    def correct_until(self, size: int, manner: Manner = lambda right, suggested: right) -> None:
        """Ten pairs take a person minutes and a round takes seconds, so the annotator lets each round end."""
        self.settle()
        random.seed(f"{self.seed} {size}")
        scheme = self.project.scheme
        while gold_of(self.project).count() < size:
            annotation = next_annotation(project=self.project, user=self.user)
            assert isinstance(annotation, Annotation), annotation
            suggested = Work.of(annotation.suggestion, scheme) if annotation.suggestion else None
            done = manner(as_work(self.gold[annotation.pair.key], scheme), suggested)
            try:
                save(annotation=annotation, base=0, work=done, submit=True)
            except Refused as error:
                print(f"  {annotation.pair} is skipped. {error}")
                skip(annotation=annotation)
            self.settle()

    def settle(self) -> None:
        """Return when no job is under way or due."""

        def is_settled() -> bool:
            if not Worker.alive(Queue.TRAINING):
                look()
                work(Queue.TRAINING)
                work(Queue.SUGGESTIONS)
            self.project.refresh_from_db()
            return standing_of(self.project).awaited > 0 and not self.project.jobs.unfinished().exists()

        wait_for(is_settled, f"the jobs of {self.project}", 900)
        if failed := self.project.jobs.filter(state=JobState.FAILED).first():
            raise SystemExit(failed.log)

    @property
    def live(self) -> LiveModel:
        return live_model(self.project)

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


def as_work(gold: Pair, scheme: Scheme) -> Work:
    """The gold within the editor's rules: regular scores, and a chunk split where a link takes part of it."""
    links = tuple({link.sides: link for link in gold.links or () if link.counts_in(scheme)}.values())
    if is_semeval(scheme):
        links = tuple(replace(link, score=nearest_allowed_score(link.type, link.score)) for link in links)
    chunks1 = {*(gold.chunks1 or ()), *derive((link.source for link in links), len(gold.tokens1))}
    chunks2 = {*(gold.chunks2 or ()), *derive((link.target for link in links), len(gold.tokens2))}
    return Work(tuple(sorted(chunks1)), tuple(sorted(chunks2)), links, scheme)
