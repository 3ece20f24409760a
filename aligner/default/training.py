"""Train the default network, from scratch or onward from another model."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from aligner.catalog import model_folder
from aligner.default.batches import Example, Gold, batch, example, gold, sizes
from aligner.default.beliefs import Beliefs, believe
from aligner.default.features import FEATURES, cell_features, swapped_features, with_edges_dropped
from aligner.default.loss import loss
from aligner.default.model import load_network, save_network
from aligner.default.network import Network, Shape
from aligner.default.rehearsal import made_up_pairs
from aligner.encoder import DEFAULT_ENCODER
from aligner.hub import Pretrained
from aligner.lexical import Matrix
from aligner.loop import Schedule, fit
from aligner.options import Options, Progress
from ists.chunks import Chunks
from ists.pairs import Pair


@dataclass(frozen=True, slots=True)
class Recipe:
    """`rechunked` is how often a pair is shown with boundaries disturbed, as a chunker might have them.

    Against forgetting, `rehearsed` made-up pairs are added for each gold one, and the share `kept` of the
    starting weights is mixed back in at the end.
    """

    schedule: Schedule
    label_weight: float = 1.0
    agreement: float = 1.0
    rechunked: float = 0.2
    rehearsed: float = 0.0
    kept: float = 0.0


FROM_SCRATCH = Recipe(Schedule(epochs=5, batch_size=16, rate=1e-3, adapter_rate=6e-4))
CONTINUED = Recipe(
    Schedule(epochs=4, batch_size=8, rate=3e-4, adapter_rate=3e-4), rechunked=0.0, rehearsed=0.75, kept=0.55
)
_PREPARED_AT_ONCE = 128
_MOST_REHEARSED = 300


class Lesson(NamedTuple):
    """A pair in both orders."""

    examples: tuple[Example, Example]
    golds: tuple[Gold, Gold]


def train(pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    if options.start_from is None:
        network = Network(Pretrained.named(options.encoder or DEFAULT_ENCODER), Shape(len(FEATURES)))
        recipe = FROM_SCRATCH
    else:
        network, recipe = load_network(model_folder(options.start_from)), CONTINUED
    recipe = replace(recipe, schedule=replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs))
    versions = [list(pairs), *([rechunked(pairs, options.seed)] if recipe.rechunked else [])]
    teach(network, [(version, _features(version, options)) for version in versions], recipe, options)
    save_network(network, folder, recipe=asdict(recipe), seed=options.seed, trained_on=dict(options.trained_on))


def teach(
    network: Network, versions: Sequence[tuple[Sequence[Pair], Sequence[Matrix]]], recipe: Recipe, options: Options
) -> None:
    """`versions` holds the pairs with their features: as annotated, and then perhaps rechunked."""
    lessons = [[_lesson(network, *one) for one in zip(*version, strict=True)] for version in versions]
    if count := min(_MOST_REHEARSED, round(recipe.rehearsed * len(lessons[0]))):
        rehearsal = _rehearsal(network, count, options)
        lessons = [version + rehearsal for version in lessons]
    generator = np.random.default_rng(options.seed)

    def loss_of(places: list[int]) -> Tensor:
        chosen = [lessons[-1 if generator.random() < recipe.rechunked else 0][place] for place in places]
        forward, backward = [], []
        for one, other in (lesson.examples for lesson in chosen):
            features = with_edges_dropped(one.features, generator)
            forward.append(replace(one, features=features))
            backward.append(replace(other, features=swapped_features(features)))
        examples = forward + backward
        scores = network(network.encoder([one.pieces for one in examples]), batch(examples))
        golds = [lesson.golds[order] for order in (0, 1) for lesson in chosen]
        return loss(scores, golds, label_weight=recipe.label_weight, agreement=recipe.agreement)

    start = [(weight, weight.detach().clone()) for weight in network.parameters() if weight.requires_grad]
    fit(
        network,
        range(len(lessons[0])),
        loss_of,
        recipe.schedule,
        options,
        stage="Training the aligner",
        size=lambda place: len(lessons[0][place].examples[0].pieces),
    )
    with torch.no_grad():
        for weight, before in start:
            weight.lerp_(before, recipe.kept)


def rechunked(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    """The pairs with about one boundary in six removed, and a few added. Their links stay as they are."""
    coin = random.Random(seed)

    def disturbed(chunks: Chunks | None, length: int) -> Chunks:
        return (0, *(i for i in range(1, length) if coin.random() < (0.85 if i in (chunks or ()) else 0.1)))

    return [
        replace(p, chunks1=disturbed(p.chunks1, len(p.tokens1)), chunks2=disturbed(p.chunks2, len(p.tokens2)))
        for p in pairs
    ]


def _features(pairs: Sequence[Pair], options: Options) -> list[Matrix]:
    features: list[Matrix] = []
    for start in range(0, len(pairs), _PREPARED_AT_ONCE):
        features.extend(cell_features(pairs[start : start + _PREPARED_AT_ONCE], options.graph)[0])
        options.progress(Progress("Applying the rules", len(features), len(pairs)))
    return features


def _rehearsal(network: Network, count: int, options: Options) -> list[Lesson]:
    """Lessons whose gold is what the network believes now."""

    def as_gold(pair: Pair, beliefs: Beliefs) -> Gold:
        full = np.minimum.outer(*sizes(pair))
        return Gold(beliefs.linked, beliefs.linked * beliefs.share * full, full, beliefs.labels, beliefs.modifiers)

    pairs = made_up_pairs(count, options.seed)
    features, _ = cell_features(pairs, options.graph)
    return [
        _lesson(network, pair, cells)._replace(golds=(as_gold(pair, said), as_gold(pair.swapped(), said.swapped())))
        for pair, cells, said in zip(pairs, features, believe(network.eval(), pairs, features), strict=True)
    ]


def _lesson(network: Network, pair: Pair, features: Matrix) -> Lesson:
    other = pair.swapped()
    examples = example(pair, features, network.encoder), example(other, swapped_features(features), network.encoder)
    return Lesson(examples, (gold(pair), gold(other)))
