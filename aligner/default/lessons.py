"""Pairs made ready for training, with people's links as their gold or with a model's beliefs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.default.batches import Example, Gold, example, gold, sizes
from aligner.default.beliefs import Beliefs
from aligner.default.features import swapped_features
from aligner.encoder import Encoder
from aligner.lexical import Matrix
from ists.pairs import Pair


class Material(NamedTuple):
    """Chunked pairs with their cells' features. With `beliefs`, those stand in for the pairs' links."""

    pairs: Sequence[Pair]
    features: Sequence[Matrix]
    beliefs: Sequence[Beliefs] | None = None


NOTHING = Material((), ())


class Lesson(NamedTuple):
    """A pair in both orders."""

    examples: tuple[Example, Example]
    golds: tuple[Gold, Gold]


def lessons_from(material: Material, encoder: Encoder) -> list[Lesson]:
    lessons = []
    for place, (pair, features) in enumerate(zip(material.pairs, material.features, strict=True)):
        other = pair.swapped()
        if material.beliefs is None:
            golds = gold(pair), gold(other)
        else:
            golds = _as_gold(pair, material.beliefs[place]), _as_gold(other, material.beliefs[place].swapped())
        examples = example(pair, features, encoder), example(other, swapped_features(features), encoder)
        lessons.append(Lesson(examples, golds))
    return lessons


def _as_gold(pair: Pair, beliefs: Beliefs) -> Gold:
    full = np.minimum.outer(*sizes(pair))
    return Gold(beliefs.linked, beliefs.linked * beliefs.share * full, full, beliefs.labels, beliefs.modifiers)
