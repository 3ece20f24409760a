"""Train the multilingual network onward from another. Its encoder stays frozen, so each pair is read once."""

import random
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from aligner.batches import runs
from aligner.catalog import model_folder, read_config
from aligner.chunker import Tagger, tags_of
from aligner.device import device
from aligner.encoder.hub import Pretrained
from aligner.encoder.multilingual import MultilingualEncoder
from aligner.lexical import Matrix, membership
from aligner.loop import Schedule, fit
from aligner.multilingual.edits import unchanged
from aligner.multilingual.features import Example, batch, example, padded, word_vectors
from aligner.multilingual.model import TYPES, load_network, read, save_network, shared_encoder
from aligner.multilingual.network import Scorer
from aligner.options import DERIVED, Options, Progress
from ists.pairs import Pair
from ists.scheme import Scheme, Unit

CONTINUED = Schedule(epochs=4, batch_size=8, rate=1.5e-3, weight_decay=0.0)
_TOKENS_AT_ONCE = 2048
#: So many cells take as much memory as one word piece does in the networks whose encoders are trained.
_CELLS_A_PIECE = 32


class Lesson(NamedTuple):
    """`loose` gold links words that are only possibly linked too. `tagged` has each sentence's words and its tags."""

    example: Example
    gold: Tensor
    loose: bool = False
    tagged: tuple[tuple[Tensor, Matrix], ...] = ()


def train(pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    assert options.start_from is not None
    start = model_folder(options.start_from)
    pretrained = Pretrained(**read_config(start)["encoder"])
    encoder = shared_encoder(pretrained)
    network, lessons = load_network(start, encoder), lessons_from(encoder, pairs, options)
    schedule = replace(CONTINUED, epochs=options.epochs or CONTINUED.epochs)
    teach(network.scorers(options.scheme), lessons, schedule, options)
    teach_tagger(network.tagger, lessons, schedule, options)
    record = {"schedule": asdict(schedule), "seed": options.seed, "trained_on": dict(options.trained_on)}
    save_network(network, pretrained, folder, **record)
    for path in start.glob(f"{TYPES}.*"):
        shutil.copy(path, folder)


def lessons_from(encoder: MultilingualEncoder, pairs: Iterable[Pair], options: Options) -> list[Lesson]:
    """Pairs have their chunks, which are their words unless the scheme links chunks."""
    pairs, lessons = list(pairs), []
    for some in runs(pairs, lambda pair: len(pair.tokens1 + pair.tokens2), _TOKENS_AT_ONCE):
        for pair, both in zip(some, read(encoder, some), strict=True):
            lesson = Lesson(example(pair, *both).stored(), torch.from_numpy(gold_cells(pair, options.scheme)))
            if options.scheme.chunked and DERIVED not in pair.metadata:
                middle, words, tags = len(pair.tokens1), word_vectors(*both).half().cpu(), tags_of(pair)
                lesson = lesson._replace(tagged=((words[:middle], tags[:middle]), (words[middle:], tags[middle:])))
            lessons.append(lesson)
        options.progress(Progress("Reading the pairs", len(lessons), len(pairs)))
    return lessons


def gold_cells(pair: Pair, scheme: Scheme) -> Matrix:
    """(n, m): 1 where two units are in one link or, for edits, are one word that has not changed."""
    cells = np.zeros((len(pair.tokens1), len(pair.tokens2)), dtype=np.float32)
    untouched = np.ones_like(cells)
    for link in pair.links or ():
        cells[np.ix_(link.source, link.target)] = 1
        untouched[list(link.source), :] = untouched[:, list(link.target)] = 0
    for cell in unchanged(pair, untouched) if scheme.links == Unit.RUNS else ():
        cells[cell] = 1
    members1, members2 = membership(pair.spans1, len(pair.tokens1)), membership(pair.spans2, len(pair.tokens2))
    return (members1 @ cells @ members2.T > 0).astype(np.float32)


def teach(scorers: Sequence[Scorer], lessons: Sequence[Lesson], schedule: Schedule, options: Options) -> None:
    coin = random.Random(options.seed)

    def loss_of(scorer: Scorer, some: list[Lesson]) -> Tensor:
        pairs, gold = batch([each.example for each in some]), padded([each.gold for each in some])
        loose = gold.new_tensor([each.loose for each in some])
        return scorer.loss(pairs, gold, loose) if coin.random() < 0.5 else scorer.loss(pairs.swapped(), gold.mT, loose)

    def size(lesson: Lesson) -> int:
        return int(max(lesson.gold.shape) ** 2 // _CELLS_A_PIECE + 1)

    for number, scorer in enumerate(scorers):
        own, stage = replace(options, seed=options.seed + number), f"Training scorer {number + 1} of {len(scorers)}"
        fit(scorer, lessons, partial(loss_of, scorer), schedule, own, stage=stage, size=size)


def teach_tagger(tagger: Tagger, lessons: Sequence[Lesson], schedule: Schedule, options: Options) -> None:
    def loss_of(some: list[tuple[Tensor, Matrix]]) -> Tensor:
        losses = tagger.losses([words.to(device()).float() for words, _ in some], [tags for _, tags in some])
        return losses.sum() / max(1, len(losses))

    if sentences := [sentence for lesson in lessons for sentence in lesson.tagged]:
        fit(tagger, sentences, loss_of, schedule, options, stage="Training the chunker")
