"""Train the pointer network on frozen chunk vectors, stopping early on held-out pairs."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from aligner.catalog import model_folder
from aligner.cells import gold
from aligner.device import stack
from aligner.ilp import Candidate, tokens_of
from aligner.lexical import Matrix
from aligner.loop import Schedule, fit
from aligner.options import Options, Progress
from aligner.pointer.decoding import point
from aligner.pointer.features import Example, batch, encode
from aligner.pointer.model import Parts
from aligner.pointer.network import CONFIGURATIONS, Configuration, PointerNetwork
from ists import metric
from ists.links import Link
from ists.pairs import Pair

FROM_SCRATCH = Schedule(epochs=10, batch_size=16, rate=2e-3, weight_decay=0.1, warm_up=0.03, patience=5)
CONTINUED = replace(FROM_SCRATCH, batch_size=8, rate=7e-4)
#: How often a pair is shown as an empty graph would leave it.
_WITHOUT_GRAPH = 0.3
#: An eighth of the pairs is held out, unless that is fewer than this. Early stopping then watches the training pairs.
_LEAST_HELD_OUT = 20
_PREPARED_AT_ONCE = 128
#: So many cells take the memory of one word piece in an encoder.
_CELLS_A_PIECE = 4

#: A pair in both orders, each with its gold matrix.
Lesson = tuple[tuple[Example, Matrix], tuple[Example, Matrix]]


def train(
    pairs: Sequence[Pair], folder: Path, options: Options, configuration: Configuration = CONFIGURATIONS["M4"]
) -> None:
    """A model that continues from another keeps that one's configuration."""
    if options.start_from is None:
        parts = Parts.untrained(configuration, options.encoder)
    else:
        parts = Parts.load(model_folder(options.start_from))
    examples: list[Example] = []
    for start in range(0, len(pairs), _PREPARED_AT_ONCE):
        examples += encode(pairs[start : start + _PREPARED_AT_ONCE], parts.vectors, options.graph)
        options.progress(Progress("Encoding chunks", len(examples), len(pairs)))
    taught, held_out = split(examples, options.seed)
    teach(parts.network, taught, held_out or taught, options)
    outcomes = [
        (link.weight, _link(example.pair, link).sides in {right.sides for right in example.pair.links or ()})
        for example in held_out
        for link in point(parts.network, example)
    ]
    parts = replace(parts, calibration=parts.calibration.fitted(outcomes))
    parts.save(folder, seed=options.seed, trained_on=dict(options.trained_on))


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """The examples to learn from, and those to hold out."""
    shuffled = random.Random(seed).sample(examples, len(examples))
    held = len(shuffled) // 8 if len(shuffled) // 8 >= _LEAST_HELD_OUT else 0
    return shuffled[held:], shuffled[:held]


def teach(network: PointerNetwork, examples: Sequence[Example], watched: Sequence[Example], options: Options) -> float:
    """Train in place until Ali on `watched` has not risen for five epochs, and return the best."""
    schedule = FROM_SCRATCH if options.start_from is None else CONTINUED
    if options.start_from is None:
        means = [chunks.mean(axis=0) for example in examples for chunks in (example.x, example.y)]
        network.centre.data.copy_(torch.from_numpy(np.mean(means, axis=0)))
    golds = [(example, gold(example.pair).linked) for example in examples]
    lessons = [((example, linked), (example.swapped(), linked.T)) for example, linked in golds]
    coin = random.Random(options.seed)

    def loss(some: list[Lesson]) -> Tensor:
        order = coin.randrange(2)
        shown, linked = zip(*(lesson[order] for lesson in some), strict=True)
        varied = [each._replace(rules=each.without_graph) if coin.random() < _WITHOUT_GRAPH else each for each in shown]
        return network.loss(batch(varied), stack(linked))

    best = fit(
        network,
        lessons,
        loss,
        replace(schedule, epochs=options.epochs or schedule.epochs),
        options,
        stage="Training the pointer network",
        size=lambda lesson: 1 + lesson[0][1].size // _CELLS_A_PIECE,
        validate=lambda: ali(network, watched),
    )
    return best or 0.0


def ali(network: PointerNetwork, examples: Sequence[Example]) -> float:
    """The official alignment F1, which needs no labels."""
    tallies = (metric.tally(each.pair, [_link(each.pair, link) for link in point(network, each)]) for each in examples)
    return metric.figures(tallies).ali


def _link(pair: Pair, link: Candidate) -> Link:
    return Link(tokens_of(pair.spans1, link.source), tokens_of(pair.spans2, link.target), "EQUI", 5)
