"""Made-up pairs with known links, in any number."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, count

from ists.links import SCORES, Link, nearest_allowed_score
from ists.pairs import Pair

#: Each sentence takes one phrase from each slot: (in sentence 1, in sentence 2, their type, their score).
SLOTS = (
    (
        ("A spotted dog", "A dog", "SPE1", 4),
        ("Two cyclists", "Two people on bikes", "EQUI", 5),
        ("A child", "A small girl", "SPE2", 4),
        ("An old farmer", "A young farmer", "SIMI", 3),
        ("The harbour pilot", "The captain", "SIMI", 3),
        ("Three students", "Some students", "SPE1", 4),
        ("A grey heron", "A bird", "SPE1", 3),
        ("The mayor", "The town council", "REL", 2),
        ("A nurse", "A nurse", "EQUI", 5),
        ("A musician", "A street violinist", "SPE2", 3),
    ),
    (
        ("waited", "waited", "EQUI", 5),
        ("was resting", "rested", "EQUI", 5),
        ("arrived", "departed", "OPPO", 4),
        ("hurried", "moved", "SPE1", 3),
        ("stood", "sat", "SIMI", 2),
        ("appeared", "turned up", "EQUI", 5),
        ("stopped", "paused", "EQUI", 5),
        ("ate", "had breakfast", "SPE2", 4),
    ),
    (
        ("by the river", "near the water", "SPE1", 4),
        ("at the station", "beside a train", "REL", 3),
        ("in the market", "in the market", "EQUI", 5),
        ("inside the barn", "outside the barn", "OPPO", 4),
        ("on a bridge", "on a stone bridge", "SPE2", 4),
        ("under an oak", "under a willow", "SIMI", 3),
        ("at the café", "at the coffee shop", "EQUI", 5),
        ("on the beach", "by the sea", "REL", 4),
    ),
    (
        ("at dawn", "at daybreak", "EQUI", 5),
        ("on Monday", "on Friday", "SIMI", 3),
        ("last night", "yesterday", "SPE1", 4),
        ("before lunch", "after lunch", "OPPO", 3),
        ("at noon", "at midday", "EQUI", 5),
        ("in winter", "in January", "SPE2", 4),
        ("during the storm", "in the rain", "REL", 3),
    ),
)
_MISTAKEN_FOR = {"EQUI": "SIMI", "OPPO": "SIMI", "SPE1": "EQUI", "SPE2": "EQUI", "SIMI": "REL", "REL": "SIMI"}


def simulated_pairs(seed: int = 0) -> Iterator[Pair]:
    """Chunked pairs with their true links, numbered from 1, without end. Sentences recur."""
    rng = random.Random(seed)
    for number in count(1):
        phrases = [rng.choice(slot) for slot in SLOTS]
        (tokens1, sides1), (tokens2, sides2) = (
            _sentence([each[0] for each in phrases]),
            _sentence([each[1] for each in phrases]),
        )
        links = tuple(Link(one, two, *each[2:]) for one, two, each in zip(sides1, sides2, phrases, strict=True))
        yield Pair(str(number), tokens1, tokens2, _starts(sides1), _starts(sides2), links)


def mistaken(link: Link, rng: random.Random) -> Link:
    """`link` with a likely slip in its type or score."""
    link_type = rng.choice([_MISTAKEN_FOR[link.type]] * 4 + [link.type] * 4 + [rng.choice(list(SCORES))])
    return replace(
        link, type=link_type, score=nearest_allowed_score(link_type, (link.score or 0) + rng.choice((-1, 1)))
    )


def _sentence(phrases: list[str]) -> tuple[tuple[str, ...], list[tuple[int, ...]]]:
    lengths = [len(phrase.split()) for phrase in phrases]
    sides = [tuple(range(end - length, end)) for length, end in zip(lengths, accumulate(lengths), strict=True)]
    return tuple(" ".join(phrases).split()), sides


def _starts(sides: list[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(side[0] for side in sides)
