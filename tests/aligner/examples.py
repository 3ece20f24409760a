"""Small gold pairs, written for these tests."""

from itertools import accumulate

from aligner.ilp import tokens_of
from ists.chunks import spans
from ists.links import Link
from ists.pairs import Pair

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def pair(first, second, *links, id="1"):
    """Sentences with `|` between chunks, and links as (chunks 1, chunks 2, type, score)."""
    chunks = [[chunk.split() for chunk in sentence.split("|")] for sentence in (first, second)]
    tokens = [tuple(token for chunk in sentence for token in chunk) for sentence in chunks]
    starts = [(0, *accumulate(map(len, sentence[:-1]))) for sentence in chunks]
    spans1, spans2 = (spans(start, len(words)) for start, words in zip(starts, tokens, strict=True))
    made = tuple(Link(tokens_of(spans1, one), tokens_of(spans2, two), *label) for one, two, *label in links)
    return Pair(id, *tokens, *starts, made)


GOLD = [
    pair(
        "A black dog | runs | in the park",
        "A dog | is running | on a beach",
        ([0], [0], "SPE1", 4),
        ([1], [1], "EQUI", 5),
        ([2], [2], "SIMI", 2),
    ),
    pair(
        "Bulb A | is | still | contained | in a closed path.",
        "bulb A | is | in a closed path",
        ([0], [0], "EQUI", 5),
        ([1, 3], [1], "EQUI", 5),
        ([4], [2], "EQUI", 5),
        id="2",
    ),
    pair(
        "Prices | rise | in Kenya",
        "Kenya | : | prices | fall",
        ([0], [2], "EQUI", 5),
        ([1], [3], "OPPO", 4, ("POL",)),
        ([2], [0], "EQUI", 5),
        id="3",
    ),
    pair("Two cats | sleep", "The senate | votes | today", id="4"),
]
