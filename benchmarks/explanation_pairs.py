"""Pairs from the train sets that range from unrelated to the same in meaning, in two parts that share no sentence."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aligner.lexical import is_content, normalise
from benchmarks.quality_data import data_folder
from benchmarks.words_data import mtref
from ists.pairs import Pair
from ists.reading import read_pairs
from ists.tokens import tokenise

#: For each source: how many of its own pairs are taken, and how many mismatched ones are made.
_SIZES = {"captions": (450, 300), "headlines": (600, 240), "answers": (120, 60), "news": (210, 120)}
_ALTERED, _SIMPLE = 210, 450
_WHO = "A man|A woman|A boy|A girl|A person|The lady|Someone|A young man|A little girl|A chef|An old woman|The guy"
#: Ways to say much the same thing stand together.
_DOINGS = (
    "playing a guitar|playing the guitar on a stage|strumming an acoustic guitar|singing and playing a guitar",
    "playing a flute|playing the piano|playing a keyboard|playing the drums",
    "slicing an onion|cutting onions|chopping an onion with a knife|slicing a tomato|peeling a potato",
    "riding a horse|riding a bicycle|riding a bike down the street|driving a car|not riding a horse",
    "dancing|dancing in the rain|singing|singing a song|talking on the phone|speaking",
    "pouring oil into a pan|frying meat in a pan|cooking eggs|cracking eggs into a bowl|eating a banana",
    "running|running on the beach|walking a dog|jogging along a road|swimming in a pool|jumping into the water",
    "reading a book|reading a newspaper|writing a letter|typing on a laptop|sleeping on a sofa",
)


def explanation_pairs(*, held_out: bool) -> dict[str, list[Pair]]:
    """By kind, without chunks or links. The score's constants are fitted on the part that is not held out."""
    fitted = _part(held_out=False)
    if not held_out:
        return fitted
    seen = {tokens for pairs in fitted.values() for pair in pairs for tokens in (pair.tokens1, pair.tokens2)}
    return {
        kind: [pair for pair in pairs if seen.isdisjoint((pair.tokens1, pair.tokens2))]
        for kind, pairs in _part(held_out=True).items()
    }


def _part(*, held_out: bool) -> dict[str, list[Pair]]:
    rng, thirds = random.Random(held_out), 1 if held_out else 2
    kinds = {}
    for name, (own, mismatched) in _SIZES.items():
        pairs = [pair for place, pair in enumerate(_source(name)) if (place % 3 == 0) == held_out]
        rng.shuffle(pairs)
        kinds[name] = pairs[: own * thirds // 3] + [_mismatched(pairs, rng) for _ in range(mismatched * thirds // 3)]
        if name == "news":
            kinds[name] += [_altered(pair, rng.choice(pairs), rng) for pair in pairs[-_ALTERED * thirds // 3 :]]
    kinds["simple"] = list(_simple(rng, _SIMPLE * thirds // 3, _WHO.split("|")[held_out::2]))
    return kinds


def _source(name: str) -> list[Pair]:
    file = {"captions": "images", "answers": "answers-students"}.get(name, name)
    pairs = mtref("train") if name == "news" else read_pairs([data_folder() / f"semeval2016/STSint.input.{file}.wa"])
    return [Pair(None, pair.tokens1, pair.tokens2) for pair in pairs]


def _mismatched(pairs: Sequence[Pair], rng: random.Random) -> Pair:
    """A sentence with the likest of some others, since sentences drawn at random are too easy to tell apart."""

    def content(tokens: Sequence[str]) -> set[str]:
        return set(filter(is_content, map(normalise, tokens)))

    first, *others = rng.sample(pairs, rng.choice((4, 30, 100)))
    words = content(first.tokens1)
    likest = max(others, key=lambda pair: len(words & content(pair.tokens2)) / len(words | content(pair.tokens2)))
    return replace(first, tokens2=likest.tokens2)


def _altered(pair: Pair, other: Pair, rng: random.Random) -> Pair:
    """As two reports of one event differ: one leaves something out, and may say something else in its place."""
    kept = pair.tokens2[: round(len(pair.tokens2) * rng.uniform(0.5, 0.85))]
    return replace(pair, tokens2=(*kept, *rng.choice([(".",), (",", *other.tokens2[-rng.randint(4, 9) :])])))


def _simple(rng: random.Random, count: int, people: Sequence[str]) -> Iterator[Pair]:
    """Made-up sentences of a few words, where one word can change everything."""
    for _ in range(count):
        who, group = rng.choice(people), rng.choice(_DOINGS)
        sentences = (
            (who, group),
            (rng.choice([who, rng.choice(people)]), rng.choice([group, group, *rng.sample(_DOINGS, 1)])),
        )
        first, second = (tokenise(f"{one} is {rng.choice(doings.split('|'))}.") for one, doings in sentences)
        yield Pair(None, first, second)
