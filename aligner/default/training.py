"""Train the default network: from scratch, from teachers, or onward from another model."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from aligner.catalog import model_folder
from aligner.chunker import tags_of
from aligner.default.beliefs import averaged, believe, in_both_orders
from aligner.default.features import FEATURES, batch, example, pieces, with_edges_dropped
from aligner.default.lessons import Lesson, labelled, lessons_from, loss
from aligner.default.model import load_network, save_network
from aligner.default.network import Network, Shape
from aligner.encoder.adapted import DEFAULT_ENCODER
from aligner.encoder.hub import Pretrained
from aligner.loop import Schedule, fit
from aligner.options import DERIVED, Options
from aligner.synthetic import made_up_pairs, rechunked, recombined
from ists.pairs import Pair


@dataclass(frozen=True, slots=True)
class Recipe:
    """`rechunked` is how often a pair is shown with boundaries disturbed, as a chunker might have them.

    An epoch shows each gold pair `repeats` times, and `taught` pairs that a model has labelled for each gold one.
    Against forgetting, the share `kept` of the starting weights is mixed back in at the end.
    Without `agreement`, a pair is shown in one order at a time.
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
_MOST_REHEARSED = 300
#: With more gold than this, less of the starting weights is kept, or it could never overrule their habits.
_LITTLE_GOLD = 200
#: How often a network that finds chunks is shown them all the same, as it is when a user gives them.
_CHUNKS_SHOWN = 0.25
#: A pair of more word pieces is shown in one order at a time, for memory's sake.
_BOTH_ORDERS_UP_TO = 192

#: One pair as annotated, and then perhaps rechunked.
Versions = Sequence[Lesson]


def train(pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    network, recipe = trained(pairs, options)
    record = {"recipe": asdict(recipe), "teachers": options.teachers, "seed": options.seed}
    save_network(network, folder, **record, trained_on=dict(options.trained_on))


def trained(pairs: Sequence[Pair], options: Options, without: Collection[str] = ()) -> tuple[Network, Recipe]:
    """`without` names rules to leave out, to measure what they add."""
    recipe = CONTINUED if options.start_from else STUDENT if options.teachers else FROM_SCRATCH
    gold = (
        versions(pairs, options, without)
        if recipe.rechunked
        else [[one] for one in lessons_from(pairs, options, without)]
    )
    count = round(recipe.taught * len(pairs))
    if options.start_from:
        network = load_network(model_folder(options.start_from))
        made_up = lessons_from(made_up_pairs(min(count, _MOST_REHEARSED), options.seed), options, without)
        taught = [_with_own_tags(network, lesson) for lesson in labelled(made_up, partial(believe, network))]
        gold = [[_with_own_tags(network, one) if DERIVED in one.pair.metadata else one] for (one,) in gold]
    elif options.teachers:
        asked = lessons_from(recombined(pairs, count, options.seed), options, without)
        network, taught = _teachers(gold, asked, options)
    else:
        network, taught = _new_network(options), []
    recipe = replace(_with_epochs(recipe, options), kept=recipe.kept * min(1, _LITTLE_GOLD / len(pairs)))
    teach(network, [*gold * recipe.repeats, *([one] for one in taught)], recipe, options)
    return network, recipe


def versions(pairs: Sequence[Pair], options: Options, without: Collection[str] = ()) -> list[Versions]:
    """Each gold pair as annotated, and with its boundaries disturbed."""
    true, disturbed = (lessons_from(some, options, without) for some in (pairs, rechunked(pairs, options.seed)))
    return [(one, other._replace(tags=tags_of(one.pair))) for one, other in zip(true, disturbed, strict=True)]


def teach(
    network: Network, lessons: Sequence[Versions], recipe: Recipe, options: Options, stage: str = "Training the aligner"
) -> None:
    generator = np.random.default_rng(options.seed)
    lengths = [len(pieces(each[0].pair, network.encoder)) for each in lessons]

    def drawn(place: int) -> Lesson:
        lesson = lessons[place][-1 if generator.random() < recipe.rechunked else 0]
        if not lesson.fixed_edges:
            lesson = lesson._replace(features=with_edges_dropped(lesson.features, generator))
        return lesson.swapped() if generator.random() < 0.5 else lesson

    def loss_of(places: list[int]) -> Tensor:
        shown = [drawn(place) for place in places]
        hidden = [network.tagger is not None and generator.random() > _CHUNKS_SHOWN for _ in shown]
        agreement = recipe.agreement if max(lengths[place] for place in places) <= _BOTH_ORDERS_UP_TO else 0
        if agreement:
            shown, hidden = shown + [lesson.swapped() for lesson in shown], hidden * 2
        return batch_loss(network, shown, hidden, replace(recipe, agreement=agreement))

    start = [(weight, weight.detach().clone()) for weight in network.parameters() if weight.requires_grad]
    sizes = [length * (2 if recipe.agreement else 1) for length in lengths]
    fit(network, range(len(lessons)), loss_of, recipe.schedule, options, stage=stage, size=sizes.__getitem__)
    with torch.no_grad():
        for weight, before in start:
            weight.lerp_(before, recipe.kept)


def batch_loss(network: Network, lessons: Sequence[Lesson], hidden: Sequence[bool], recipe: Recipe) -> Tensor:
    """The tagger learns from the lessons whose chunks are `hidden` from the encoder."""
    shown = zip(lessons, hidden, strict=True)
    words = network.encoder([pieces(lesson.pair, network.encoder, show_chunks=not hide) for lesson, hide in shown])
    scores = network(words, batch([example(lesson.pair, lesson.features) for lesson in lessons]))
    golds = [lesson.gold() for lesson in lessons]
    total = loss(scores, golds, label_weight=recipe.label_weight, agreement=recipe.agreement)
    if network.tagger is not None and any(hidden):
        tags = [tags_of(lesson.pair) if lesson.tags is None else lesson.tags for lesson in compress(lessons, hidden)]
        total = total + network.tagger.losses([*compress(words, hidden)], tags).sum() / (3 * len(lessons))
    return total


@torch.no_grad()
def _with_own_tags(network: Network, lesson: Lesson) -> Lesson:
    """For chunks that no person drew. The tagger shares the encoder, and would drift if it were taught nothing."""
    if network.tagger is None:
        return lesson
    (logits,) = network.tagger.logits(network.encoder([pieces(lesson.pair, network.encoder, show_chunks=False)]))
    return lesson._replace(tags=np.where(tags_of(lesson.pair) < 0, np.float32(-1), logits.sigmoid().cpu().numpy()))


def _teachers(gold: Sequence[Versions], asked: Sequence[Lesson], options: Options) -> tuple[Network, list[Lesson]]:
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
        teach(teacher, gold, _with_epochs(FROM_SCRATCH, own), own, f"Training teacher {number + 1}")
        opinions.append(labelled(asked, partial(in_both_orders, teacher)))
        first = first or teacher
    assert first is not None
    return first, [pooled(*of_pair) for of_pair in zip(*opinions, strict=True)]


def pooled(*opinions: Lesson) -> Lesson:
    """One lesson that several models have labelled, with their mean beliefs."""
    return opinions[0]._replace(beliefs=averaged(*(each.beliefs for each in opinions if each.beliefs)))


def _new_network(options: Options) -> Network:
    return Network(Pretrained.named(options.encoder or DEFAULT_ENCODER), Shape(len(FEATURES)))


def _with_epochs(recipe: Recipe, options: Options) -> Recipe:
    return replace(recipe, schedule=replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs))
