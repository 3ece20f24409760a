"""Train the default network: from scratch, from teachers, or onward from another model."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from aligner.catalog import model_folder
from aligner.default.beliefs import Beliefs, averaged, believe, in_both_orders
from aligner.default.features import FEATURES, batch, cell_features, swapped_features, with_edges_dropped, without_rules
from aligner.default.lessons import NOTHING, Material, lessons_from, loss
from aligner.default.model import load_network, save_network
from aligner.default.network import Network, Shape
from aligner.encoder.adapted import DEFAULT_ENCODER
from aligner.encoder.hub import Pretrained
from aligner.lexical import Matrix
from aligner.loop import Schedule, fit
from aligner.options import Options, Progress
from aligner.synthetic import made_up_pairs, rechunked, recombined
from ists.pairs import Pair


@dataclass(frozen=True, slots=True)
class Recipe:
    """`rechunked` is how often a pair is shown with boundaries disturbed, as a chunker might have them.

    An epoch shows each gold pair `repeats` times, and `taught` pairs that a model has labelled for each gold one.
    Against forgetting, the share `kept` of the starting weights is mixed back in at the end.
    """

    schedule: Schedule
    label_weight: float = 1.0
    agreement: float = 1.0
    rechunked: float = 0.2
    repeats: int = 1
    taught: float = 0.0
    kept: float = 0.0


FROM_SCRATCH = Recipe(Schedule(epochs=5, batch_size=16, rate=1e-3, adapter_rate=6e-4))
STUDENT = Recipe(Schedule(epochs=2, batch_size=32, rate=1e-3, adapter_rate=6e-4), repeats=2, taught=6.0)
CONTINUED = Recipe(
    Schedule(epochs=4, batch_size=8, rate=3e-4, adapter_rate=3e-4), rechunked=0.0, taught=0.75, kept=0.55
)
_PREPARED_AT_ONCE = 128
_MOST_REHEARSED = 300
#: With more gold than this, less of the starting weights is kept, or it could never overrule their habits.
_LITTLE_GOLD = 200


def train(pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    network, recipe = trained(pairs, options)
    record = {"recipe": asdict(recipe), "teachers": options.teachers, "seed": options.seed}
    save_network(network, folder, **record, trained_on=dict(options.trained_on))


def trained(pairs: Sequence[Pair], options: Options, without: Collection[str] = ()) -> tuple[Network, Recipe]:
    """`without` names rules to leave out, to measure what they add."""
    recipe = CONTINUED if options.start_from else STUDENT if options.teachers else FROM_SCRATCH
    versions = [pairs, *([rechunked(pairs, options.seed)] if recipe.rechunked else [])]
    gold = [_material(version, options, without) for version in versions]
    count = round(recipe.taught * len(pairs))
    if options.start_from:
        network = load_network(model_folder(options.start_from))
        taught = _material(made_up_pairs(min(count, _MOST_REHEARSED), options.seed), options, without)
        taught = taught._replace(beliefs=believe(network, taught.pairs, taught.features))
    elif options.teachers:
        taught = _material(recombined(pairs, count, options.seed), options, without)
        network, beliefs = _teachers(gold, taught, options)
        taught = taught._replace(beliefs=beliefs)
    else:
        network, taught = _new_network(options), NOTHING
    recipe = replace(_with_epochs(recipe, options), kept=recipe.kept * min(1, _LITTLE_GOLD / len(pairs)))
    teach(network, gold, taught, recipe, options)
    return network, recipe


def teach(
    network: Network,
    gold: Sequence[Material],
    taught: Material,
    recipe: Recipe,
    options: Options,
    stage: str = "Training the aligner",
) -> None:
    """`gold` holds the pairs as annotated, and then perhaps rechunked. A model has labelled those in `taught`."""
    extra = lessons_from(taught, network.encoder)
    lessons = [lessons_from(version, network.encoder) * recipe.repeats + extra for version in gold]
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
        stage=stage,
        size=lambda place: len(lessons[0][place].examples[0].pieces),
    )
    with torch.no_grad():
        for weight, before in start:
            weight.lerp_(before, recipe.kept)


def _teachers(gold: Sequence[Material], asked: Material, options: Options) -> tuple[Network, list[Beliefs]]:
    """The first of several models that learn the gold, and what they believe of other pairs on average.

    Each seed gives two teachers, of which the second trains twice as long.
    """
    first, opinions = None, []
    for number in range(options.teachers):
        seed, long = divmod(number, 2)
        epochs = (options.epochs or FROM_SCRATCH.schedule.epochs) * (1 + long)
        own = replace(options, seed=options.seed + seed, epochs=epochs)
        torch.manual_seed(own.seed)
        teacher = _new_network(options)
        teach(teacher, gold, NOTHING, _with_epochs(FROM_SCRATCH, own), own, f"Training teacher {number + 1}")
        opinions.append(in_both_orders(teacher, asked.pairs, asked.features))
        first = first or teacher
    assert first is not None
    return first, [averaged(*of_pair) for of_pair in zip(*opinions, strict=True)]


def _new_network(options: Options) -> Network:
    return Network(Pretrained.named(options.encoder or DEFAULT_ENCODER), Shape(len(FEATURES)))


def _with_epochs(recipe: Recipe, options: Options) -> Recipe:
    return replace(recipe, schedule=replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs))


def _material(pairs: Sequence[Pair], options: Options, without: Collection[str]) -> Material:
    features: list[Matrix] = []
    for start in range(0, len(pairs), _PREPARED_AT_ONCE):
        features.extend(cell_features(pairs[start : start + _PREPARED_AT_ONCE], options.graph)[0])
        options.progress(Progress("Applying the rules", len(features), len(pairs)))
    return Material(pairs, [without_rules(cells, without) for cells in features])
