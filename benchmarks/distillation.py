"""Make the shipped default model, in WORK/default, and leave each stage's result in WORK.

    python -m benchmarks.distillation WORK

A large teacher learns the train sets. It and release 0.1's default then label new pairs, and that default goes on
learning from those and the gold, with one layer fewer and a tagger for chunks. A stage that is done is not done again.
"""

import argparse
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from scipy.linalg import block_diag

from aligner.calibration import Confidence, Platt
from aligner.catalog import CHUNKER, LABELLER, SHIPPED
from aligner.chunker import Chunker
from aligner.counterfactuals import counterfactuals
from aligner.default.beliefs import Beliefs, believe
from aligner.default.decoding import CALIBRATION, Decoding, decode, label, sides_probability
from aligner.default.features import FEATURES, pieces
from aligner.default.lessons import Lesson, labelled, lessons_from
from aligner.default.model import freeze, load_network, save_network
from aligner.default.network import Network, Shape
from aligner.default.training import Recipe, pooled, teach, versions
from aligner.encoder.hub import Pretrained
from aligner.folders import new_folder
from aligner.labels import LABELS
from aligner.loop import Schedule
from aligner.options import Options, Progress
from aligner.synthetic import joined, made_up_pairs, recombined
from aligner.training import calibrated, split
from benchmarks.aligners_graph import benchmark_graph
from benchmarks.papers import CREDIT
from benchmarks.quality_data import TRAIN_SETS, long_pairs, official
from ists.pairs import Pair
from knowledge.graph import Graph
from knowledge.stores import open_store

LARGE, TEACHER_LAYERS, STUDENT_LAYERS = "cross-encoder/nli-deberta-v3-large", 20, 11
TEACHER = Recipe(Schedule(epochs=4, batch_size=8, rate=1e-3, adapter_rate=3e-4), rechunked=0.1)
STUDENT = Recipe(Schedule(epochs=2, batch_size=24, rate=7e-4, adapter_rate=4e-4), agreement=0, rechunked=0.15)
#: Pairs recombined from each train set. The last few are not learnt from, and serve to calibrate.
RECOMBINED, FOR_CALIBRATION = {"headlines": 2400, "images": 2400, "answers-students": 1200}, 120
#: Long pairs from MTRef, and pairs joined from each set's recombined ones.
LONG, JOINED = 320, 170

_STARTED = time.monotonic()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path, metavar="WORK")
    work: Path = parser.parse_args().work
    gold = [pair for name in sorted(TRAIN_SETS) for pair in official(name)]
    options = Options(Graph(open_store(benchmark_graph())), progress=_report)
    if not (work / "teacher").exists():
        train_teacher(split(gold)[0], work / "teacher")
    asked = {name: lessons_from(recombined(official(name), count, 0), options) for name, count in RECOMBINED.items()}
    word_links = dict(list(long_pairs("train").items())[:LONG])
    asked["long"] = lessons_from([each.pair for each in Chunker.load(SHIPPED / CHUNKER).chunk([*word_links])], options)
    large = opinions(work / "teacher", asked, work / "large.npz", swap=True)
    small = opinions(SHIPPED / LABELLER, asked, work / "small.npz", swap=False)
    taught = {name: [*map(pooled, large[name], small[name])] for name in asked}
    if not (work / "student").exists():
        extra = [*map(with_word_links, taught["long"], word_links.values()), *with_invented_words(gold, options)]
        for name in RECOMBINED:
            extra += [*taught[name][:-FOR_CALIBRATION], *joined_lessons(taught[name][:-FOR_CALIBRATION], options)]
        train_student(gold, extra, work / "student", options)
    with new_folder(work / "default") as folder:
        for file in (work / "student").iterdir():
            (folder / file.name).write_bytes(file.read_bytes())
        teachers = calibrated(work / "teacher", Confidence(), split(gold)[1], Options(progress=_report))
        judged = [lesson for name in RECOMBINED for lesson in large[name][-FOR_CALIBRATION:]]
        Confidence(judged_line(folder, judged, teachers.link), teachers.pair).save(folder)
    print(f"Made {work / 'default'}. Minutes: {(time.monotonic() - _STARTED) / 60:.0f}")


def train_teacher(pairs: Sequence[Pair], folder: Path) -> None:
    options = Options(progress=_report)
    torch.manual_seed(0)
    network = Network(Pretrained.named(LARGE), Shape(len(FEATURES), layers=TEACHER_LAYERS))
    teach(_lean(network), versions(pairs, options), TEACHER, options, "Training the teacher")
    with new_folder(folder) as draft:
        save_network(network, draft, recipe=asdict(TEACHER))


def opinions(model: Path, asked: dict[str, list[Lesson]], kept: Path, *, swap: bool) -> dict[str, list[Lesson]]:
    """The lessons as a model labels them in eight bits, reading each pair in one order."""
    lessons = [lesson for some in asked.values() for lesson in some]
    if not kept.exists():
        network = load_network(model)
        network.encoder.freeze([pieces(pair, network.encoder) for pair in made_up_pairs(14, 0)])
        said = labelled([each.swapped() if swap else each for each in lessons], partial(believe, network))
        np.savez(kept, *(field for each in said for field in (each.swapped() if swap else each).beliefs or ()))
        _report(Progress(f"Labelling with {model.name}", 0, 0))
    with np.load(kept) as saved:
        fields = iter(saved.values())
        return {
            name: [each._replace(beliefs=Beliefs(*(next(fields) for _ in Beliefs._fields))) for each in some]
            for name, some in asked.items()
        }


def with_word_links(lesson: Lesson, word_links: set[tuple[int, int]]) -> Lesson:
    """Two chunks of the same text, which MTRef's annotators linked word for word, are a sure EQUI."""
    assert lesson.beliefs is not None
    pair, beliefs = lesson.pair, Beliefs(*(field.copy() for field in lesson.beliefs))
    for i, j in np.ndindex(beliefs.linked.shape):
        one, two = pair.spans1[i], pair.spans2[j]
        same = pair.tokens1[one.start : one.stop] == pair.tokens2[two.start : two.stop]
        if same and word_links.issuperset(zip(one, two, strict=True)):
            beliefs.linked[i, :] = beliefs.linked[:, j] = beliefs.modifiers[i, j] = 0
            beliefs.linked[i, j] = beliefs.share[i, j] = 1
            beliefs.labels[i, j] = [each == ("EQUI", 5) for each in LABELS]
    return lesson._replace(beliefs=beliefs)


def with_invented_words(gold: Sequence[Pair], options: Options) -> list[Lesson]:
    assert options.graph is not None
    made = counterfactuals([*gold, *gold[::3]], seed=0)
    graph = Graph(options.graph.store, [edge for each in made for edge in each.edges])
    lessons = lessons_from([each.pair for each in made], replace(options, graph=graph))
    return [lesson._replace(fixed_edges=True) for lesson in lessons]


def joined_lessons(lessons: Sequence[Lesson], options: Options) -> list[Lesson]:
    """Long pairs of two to five labelled ones, with no link from one of those to another."""
    dice = random.Random(0)
    groups = [dice.sample(lessons, dice.choice((2, 3, 4, 4, 5))) for _ in range(JOINED)]
    long = lessons_from([joined([each.pair for each in group]) for group in groups], options)

    def diagonal(blocks: Sequence[np.ndarray]) -> np.ndarray:
        if blocks[0].ndim == 2:
            return np.asarray(block_diag(*blocks))
        return np.stack([block_diag(*(block[..., k] for block in blocks)) for k in range(blocks[0].shape[2])], axis=2)

    return [
        lesson._replace(beliefs=Beliefs(*map(diagonal, zip(*(each.beliefs or () for each in group), strict=True))))
        for lesson, group in zip(long, groups, strict=True)
    ]


def train_student(gold: Sequence[Pair], extra: Sequence[Lesson], folder: Path, options: Options) -> None:
    torch.manual_seed(0)
    start = load_network(SHIPPED / LABELLER)
    network = Network(start.pretrained, replace(start.shape, layers=STUDENT_LAYERS, chunks=True))
    weights, marks = start.state_dict(), start.encoder.marks.detach()
    weights["encoder.layer_mix"] = weights["encoder.layer_mix"][:STUDENT_LAYERS]
    # Each mark for unknown chunks starts halfway between those for a chunk's first word and for a later one.
    weights["encoder.marks"] = torch.cat([marks, (marks + marks[torch.arange(len(marks)) ^ 2]) / 2])
    network.load_state_dict(weights, strict=False)
    del start, weights
    teach(_lean(network), [*versions(gold, options), *([each] for each in extra)], STUDENT, options)
    with new_folder(folder) as draft:
        trained_on = {"pairs": len(gold), "data": CREDIT, "made_pairs": len(extra)}
        save_network(network, draft, recipe=asdict(STUDENT), teacher=LARGE, seed=0, trained_on=trained_on)


def judged_line(folder: Path, judged: Sequence[Lesson], teachers: Platt) -> Platt:
    """The student's line, fitted to how likely the calibrated teacher finds its links on pairs new to both.

    The student starts from a model that learnt every train pair, so no gold is left to fit it to.
    """
    network = load_network(folder)
    freeze(network)
    outcomes = []
    for teacher, student in zip(judged, labelled(judged, partial(believe, network)), strict=True):
        assert teacher.beliefs is not None and student.beliefs is not None
        for sides in decode(student.pair, student.beliefs, Decoding()):
            link = label(student.pair, student.beliefs, sides).link
            said, thought = (
                CALIBRATION.sides(sides_probability(beliefs.linked, sides))
                * CALIBRATION.label(
                    label(student.pair, beliefs, sides, LABELS.index((link.type, link.score))).probability
                )
                for beliefs in (student.beliefs, teacher.beliefs)
            )
            outcomes.append((said, teachers(thought)))
    return Platt().fitted(outcomes)


def _lean(network: Network) -> Network:
    """Without dropout in the encoder, which takes a fifth of the time on a CPU."""
    network.encoder.lighten()
    for module in network.encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return network


def _report(progress: Progress) -> None:
    if progress.step == progress.steps or (progress.loss is not None and progress.step % 20 == 0):
        loss = "" if progress.loss is None else f", loss {progress.loss:.3f}"
        print(
            f"{time.monotonic() - _STARTED:5.0f} s  {progress.stage}: {progress.step} of {progress.steps}{loss}",
            flush=True,
        )


if __name__ == "__main__":
    main()
