"""What quick learning makes of a project's live model. Set Django up before importing this.

Each function prints a line for each seed, and returns its summary. A seed fixes which pairs are annotated, which are
set aside, and which are blind.
"""

import random
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from aligner.base import SchemeAligner
from aligner.catalog import MULTILINGUAL
from aligner.loading import load_aligner
from annotate.jobs.models import Queue
from annotate.jobs.runs import work
from annotate.learning.quick import EVERY, switch
from annotate.review.acceptance import acceptance
from annotate.review.work import Work
from benchmarks.edits import EDITS, arxiv_edits, intentions
from benchmarks.learning_data import change, score, set_aside
from benchmarks.learning_project import Manner, SimulatedProject
from benchmarks.quality_data import TEST_SETS, official, unchunked
from benchmarks.words_data import WORDS, mtref, word_sets
from ists.links import LINK_TYPES, SCORES
from ists.metric import figures, tally
from ists.pairs import Pair

FIRST, LAST = 50, 200


def _spread(values: Sequence[float], form: str = "+.3f") -> str:
    return f"({', '.join(format(value, form) for value in values)}): {fmean(values):{form}}"


def _promoted(project: SimulatedProject) -> str:
    verdicts = [version.verdict for version in project.project.versions.filter(quick=True).order_by("pk")]
    return f"{project.live.name} is live, promoted on {[verdict.deciding for verdict in verdicts if verdict]} pairs"


def student_answers(start: Path, seeds: range, *, forgetting: bool) -> list[str]:
    gains: dict[int, list[float]] = {FIRST: [], LAST: []}
    tests = {name: official(name, test=True) for name in TEST_SETS if forgetting}
    known = dict(zip(tests, score(start, *tests.values()), strict=True))
    lost: dict[str, list[float]] = {name: [] for name in tests}
    saved = []
    for seed in seeds:
        aside, rest = set_aside(grouped=True, seed=seed)
        project, (before,) = SimulatedProject(rest, start, seed=seed), score(start, aside)
        for size, found in gains.items():
            project.correct_until(size)
            (after,) = score(project.live.folder(), aside)
            found.append(after.type_score - before.type_score)
            print(f"Seed {seed}, {size} gold pairs: {change(before, after)}. {_promoted(project)}")
        learning, frozen = _corrections(project, start)
        saved.append(1 - learning / frozen)
        print(f"  Links corrected over pairs {FIRST} to {LAST}: {learning}, and {frozen} with the frozen model")
        for name, after in zip(tests, score(project.live.folder(), *tests.values()), strict=True):
            lost[name].append(after.type_score - known[name].type_score)
            print(f"  The {name} test set: {change(known[name], after)}")
    return [
        *(f"Change in Type+Score on {name} {_spread(values)}" for name, values in lost.items()),
        f"Fewer links to correct over pairs {FIRST} to {LAST} {_spread(saved, '.1%')}",
        *(f"Gain in Type+Score by {size} gold pairs {_spread(values)}" for size, values in gains.items()),
    ]


def _corrections(project: SimulatedProject, start: Path) -> tuple[int, int]:
    """In the suggestions that were shown, and in what the start model would have shown for the same pairs."""
    scheme, annotations = project.project.scheme, project.project.annotations.exclude(submitted=None).order_by("pk")
    assisted = [each for each in annotations[FIRST:LAST] if each.suggestion]
    frozen = []
    for each, said in zip(assisted, load_aligner(start).align([e.pair.to_ists() for e in assisted]), strict=True):
        assert each.latest is not None
        suggested = Work(said.chunks1, said.chunks2, tuple(one.link for one in said.links), scheme)
        frozen.append(acceptance(Work.of(each.latest, scheme), suggested))
    learning = sum(each.changed + each.added + each.removed for each in assisted)
    return learning, sum(each.changed + each.added + each.removed for each in frozen)


def edit_intentions(seeds: range, size: int = 100) -> list[str]:
    taught, test = ([right[0] for right in arxiv_edits(part)] for part in ("train", "test"))
    right = []
    for seed in seeds:
        project = SimulatedProject(random.Random(seed).sample(taught, size + 2 * EVERY), None, seed=seed, scheme=EDITS)
        project.correct_until(size)
        live = load_aligner(project.live.folder())
        assert isinstance(live, SchemeAligner)
        right.append(fmean(intentions(live, test)))
        print(f"Seed {seed}, {size} pairs of edits: {right[-1]:.3f} of the intentions. {_promoted(project)}")
    return [f"Intentions right for the test set's edits by {size} gold pairs {_spread(right, '.3f')}"]


def word_links(seeds: range) -> list[str]:
    taught, test = (word_sets(test=test)["hu"] for test in (False, True))

    def f1(model: str | Path) -> float:
        said = zip(test, load_aligner(model).align(test, None, WORDS), strict=True)
        return figures(tally(pair, [each.link for each in one.links], WORDS) for pair, one in said).ali

    before, gains = f1(MULTILINGUAL), []
    for seed in seeds:
        pairs = random.Random(seed).sample(taught, FIRST + EVERY)
        project = SimulatedProject(pairs, None, seed=seed, scheme=WORDS, language2="hu")
        project.correct_until(FIRST)
        gains.append(f1(project.live.folder()) - before)
        print(f"Seed {seed}, Hungarian: F1 {before:.3f} → {before + gains[-1]:.3f}. {_promoted(project)}")
    return [f"Gain in F1 of Hungarian word links by {FIRST} gold pairs {_spread(gains)}"]


def _accepting(right: Work, suggested: Work | None) -> Work:
    """A blind pair has nothing to accept, and is sent off empty."""
    return suggested or replace(right, links=())


def _guessing(right: Work, suggested: Work | None) -> Work:
    shown = suggested or right
    types = [random.choice(LINK_TYPES) for _ in shown.links]
    links = (replace(k, type=t, score=random.choice([*SCORES[t]])) for k, t in zip(shown.links, types, strict=True))
    return replace(shown, links=tuple(links))


def careless_annotators(start: Path, seeds: range) -> list[str]:
    """Each does 80 pairs, from the start or after 60 by a careful annotator."""
    manners: dict[str, Manner] = {"accepts everything": _accepting, "labels at random": _guessing}
    changes = []
    for seed in seeds:
        aside, rest = set_aside(grouped=True, seed=seed)
        for name, careful in ((name, careful) for name in manners for careful in (0, 60)):
            project = SimulatedProject(rest, start, seed=seed)
            project.correct_until(careful)
            earlier = project.live
            project.correct_until(careful + 80, manners[name])
            (before,), (after,) = (score(model.folder(), aside) for model in (earlier, project.live))
            changes.append(after.type_score - before.type_score)
            print(f"Seed {seed}, one who {name} after {careful} pairs: {change(before, after)}. {_promoted(project)}")
    return [f"The worst change in Type+Score under a careless annotator, of {len(changes)}: {min(changes):+.3f}"]


def time_rounds() -> list[str]:
    """On one thread, in this process. The first round finds nothing kept, as after a restart."""
    materials: dict[str, tuple[list[Pair], dict[str, Any]]] = {
        "word links": (mtref("train"), {"scheme": WORDS}),
        "edits": ([right[0] for right in arxiv_edits("train")], {"scheme": EDITS}),
        "student answers as raw text": (unchunked(official("answers-students")), {}),
    }
    threads, summaries = torch.get_num_threads(), []
    torch.set_num_threads(1)
    for name, (pairs, settings) in materials.items():
        project, seconds = SimulatedProject(pairs[: LAST + EVERY], None, seed=0, quick=False, **settings), []
        for size in (LAST - EVERY, LAST):
            project.correct_until(size)
            switch(project=project.project, on=True)
            began = time.process_time()
            work(Queue.TRAINING)
            seconds.append(time.process_time() - began)
            switch(project=project.project, on=False)
        summaries.append(
            f"CPU seconds of a round at {LAST} gold pairs of {name}, {seconds[0]:.1f} with none kept: {seconds[1]:.1f}"
        )
    torch.set_num_threads(threads)
    return summaries
