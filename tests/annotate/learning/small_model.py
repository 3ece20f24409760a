"""A task that a small encoder learns in seconds, and a model that has hardly begun to."""

import random
from dataclasses import replace
from itertools import product

from ists.writing import Format, write_files
from tests.aligner.examples import SMALL_ENCODER, pair

ANIMALS = ("dog", "cat", "horse", "bird", "fox", "goat", "duck", "bear")
COLOURS = ("black", "white", "brown", "grey")
ACTS = ("runs", "sleeps", "eats", "waits", "plays", "swims")
PLACES = ("in the park", "on a hill", "by the lake")


def easy_gold(count):
    """Distinct pairs in which the subjects are SPE1 4, the verbs EQUI 5, and the places REL 2."""
    chosen = random.Random(0).sample(list(product(COLOURS, ANIMALS, ACTS, PLACES)), count)
    links = ([0], [0], "SPE1", 4), ([1], [1], "EQUI", 5), ([2], [2], "REL", 2)
    return [
        pair(f"{colour} {animal} | {act} | {place}", f"{animal} | {act} | today", *links, id=f"g{number}")
        for number, (colour, animal, act, place) in enumerate(chosen)
    ]


def scrambled(pairs):
    """The same links, with their types and scores shuffled among all the pairs."""
    labels = [(link.type, link.score) for each in pairs for link in each.links]
    random.Random(0).shuffle(labels)

    def relabelled(link):
        kind, score = labels.pop()
        return replace(link, type=kind, score=score)

    return [replace(each, links=tuple(map(relabelled, each.links))) for each in pairs]


def train_beginner(folder):
    from aligner.training import train

    train(easy_gold(2), folder, encoder=SMALL_ENCODER, epochs=1)
    return folder


def written(pairs, folder, name):
    [path] = write_files(pairs, folder, name, Format.JSONL)
    return path
