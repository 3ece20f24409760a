"""A pair's score from 0 to 5, made from its links alone. Imports no torch.

Each word has a weight, and each link gives its words a credit between 0 and 1. The score rises with the share of all
weight that is credited. It is then divided among the links by what they credited, and what it lacks of 5 is divided
among the links and the unlinked words by what they left uncredited.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from aligner.lexical import NEGATIONS, is_content, is_number, is_punctuation, normalise
from ists.chunks import derive, spans
from ists.languages import ENGLISH, Languages
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import NOALI, UNLABELLED, Scheme, Unit
from ists.scheme_files import SEMEVAL

TOP = 5

#: They say as little as function words, although the aligners count them as content.
_LIGHT_WORDS = frozenset(
    """i you he she we they me him them one someone something person people what when where how than then so if
    because also very just about up out down off all any other such can could may might must should shall said says
    say after before""".split()  # noqa: SIM905
)
#: The weight of both sentences at which the curve's power is `Constants.power`.
_USUAL_WEIGHT = 10


class Constants(NamedTuple):
    """Fitted by `benchmarks.explanation --fit`."""

    #: Weights, where a content word has 1 and punctuation 0.
    function_word: float = 0.34
    number: float = 2.28
    #: The credit of a link with such a score. A score of 1 has none, and 5 has all.
    score2: float = 0.24
    score3: float = 0.62
    score4: float = 0.79
    #: What is added to that if one side is the more specific, and taken off if the sides are only of one kind.
    specific: float = 0.06
    same_kind: float = 0.11
    #: What is taken off if the sides have different numbers, or only one is negated.
    clash: float = 0.18
    #: The credit between different words, where the label says nothing of how alike they are.
    unknown: float = 0.5
    #: How much of an unlinked word's weight counts against the score. A detail that is left out does less harm than
    #: one that is contradicted.
    unlinked: float = 0.64
    #: The credited share is raised to a power, which falls towards 1 with the pair's weight: one changed word in three
    #: is another event, and ten in thirty are another report of the same.
    power: float = 2.02
    easing: float = 0.45


FITTED = Constants()


@dataclass(frozen=True, slots=True)
class Share:
    """The `points` that some words add to the score, and those that they have `lost` of the full 5."""

    link: Link
    points: float
    lost: float


@dataclass(frozen=True, slots=True)
class Similarity:
    """Over all the shares, the points add up to the score and the lost ones to the rest of 5, to the hundredth."""

    score: float
    #: One for each of the pair's links, in their order.
    links: tuple[Share, ...]
    #: For the words that are in no link. Between runs they are unchanged text, and have one share with both sides.
    rest: tuple[Share, ...]


def similarity(pair: Pair, scheme: Scheme = SEMEVAL, languages: Languages = ENGLISH) -> Similarity:
    parts = _parts(pair, scheme)
    score, credited, uncredited = _weighed(pair, parts, scheme, languages, FITTED)
    hundredths = round(100 * score)
    shares = tuple(map(Share, parts, _divided(hundredths, credited), _divided(100 * TOP - hundredths, uncredited)))
    given = len(pair.links or ())
    return Similarity(hundredths / 100, shares[:given], shares[given:])


def exact_score(pair: Pair, scheme: Scheme, constants: Constants) -> float:
    """Unrounded and under other constants, for fitting them."""
    return _weighed(pair, _parts(pair, scheme), scheme, ENGLISH, constants)[0]


def _parts(pair: Pair, scheme: Scheme) -> list[Link]:
    """The pair's links, and then links that hold the other words."""
    links = list(pair.links or ())
    runs = []
    for side, tokens in enumerate((pair.tokens1, pair.tokens2)):
        linked = {place for link in links for place in link.sides[side]}
        pieces = spans(derive([tuple(linked)], len(tokens)), len(tokens))
        runs.append([tuple(piece) for piece in pieces if piece[0] not in linked])
    if scheme.links == Unit.RUNS:
        return [*links, Link(sum(runs[0], ()), sum(runs[1], ()), UNLABELLED)] if any(runs) else links
    return [*links, *(Link(run, (), NOALI) for run in runs[0]), *(Link((), run, NOALI) for run in runs[1])]


def _weighed(
    pair: Pair, parts: Sequence[Link], scheme: Scheme, languages: Languages, constants: Constants
) -> tuple[float, list[float], list[float]]:
    """The score, and each part's credited and uncredited weight. A word in several links is split among them."""
    words = [normalise(token) for token in (*pair.tokens1, *pair.tokens2)]
    weights = [_weight(word, constants) for word in words]
    if not any(weights):
        weights = [1.0] * len(words)
    places = [(part.source, [len(pair.tokens1) + place for place in part.target]) for part in parts]
    uses = Counter(place for first, second in places for place in (*first, *second))
    credited, uncredited = [], []
    for number, (part, (first, second)) in enumerate(zip(parts, places, strict=True)):
        weight = sum(weights[place] / uses[place] for place in (*first, *second))
        if not part.aligned:
            credit, weight = 0.0, weight * constants.unlinked
        elif number >= len(pair.links or ()):
            credit = 1
        else:
            sides = {words[place] for place in first}, {words[place] for place in second}
            credit = _credit(part, *sides, scheme, constants, translated=languages[0] != languages[1])
        credited.append(weight * credit)
        uncredited.append(weight * (1 - credit))
    power = max(1, constants.power * (sum(weights) / _USUAL_WEIGHT) ** -constants.easing)
    return TOP * (sum(credited) / (sum(credited) + sum(uncredited))) ** power, credited, uncredited


def _weight(word: str, constants: Constants) -> float:
    if is_punctuation(word):
        return 0
    if is_number(word):
        return constants.number
    return 1 if is_content(word) and word not in _LIGHT_WORDS else constants.function_word


def _credit(
    link: Link, first: set[str], second: set[str], scheme: Scheme, constants: Constants, *, translated: bool
) -> float:
    """By the link's score and the SemEval types that its label starts from, as far as it has either."""
    types = scheme.semeval_types_of(scheme.current(link.type))
    if link.score:
        best = max((score for label in scheme.offered.values() for score in label.scores), default=TOP)
        credit = fmean(_typed_credit(name, link.score * TOP / best, constants) for name in types or [UNLABELLED])
    elif types:
        usual = [SEMEVAL.offered[name] for name in types]
        credit = fmean(
            [_typed_credit(label.name, score, constants) for label in usual for score in label.scores],
            [frequency for label in usual for frequency in label.frequencies],
        )
    else:
        same = 1 if translated else 2 * len(first & second) / (len(first) + len(second))
        credit = 1 - (1 - same) * (1 - constants.unknown)
    if credit < 1 and not translated:
        numbers = [set(filter(is_number, side)) for side in (first, second)]
        clashes = all(numbers) and numbers[0] != numbers[1], NEGATIONS.isdisjoint(first) != NEGATIONS.isdisjoint(second)
        credit -= constants.clash * sum(clashes)
    return min(1, max(0, credit))


def _typed_credit(semeval_type: str, score: float, constants: Constants) -> float:
    credits = 0, constants.score2, constants.score3, constants.score4, 1
    shifts = {"OPPO": -1, "SPE1": constants.specific, "SPE2": constants.specific, "SIMI": -constants.same_kind}
    return max(0, float(np.interp(score, range(1, TOP + 1), credits)) + shifts.get(semeval_type, 0))


def _divided(hundredths: int, weights: Sequence[float]) -> list[float]:
    """In proportion, with what rounding down leaves over going to the largest remainders."""
    exact = [hundredths * weight / (sum(weights) or 1) for weight in weights]
    whole = [math.floor(each) for each in exact]
    for place in sorted(range(len(exact)), key=lambda place: whole[place] - exact[place])[: hundredths - sum(whole)]:
        whole[place] += 1
    return [each / 100 for each in whole]
