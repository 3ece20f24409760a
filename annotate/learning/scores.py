"""Two models' answers against the same gold: the official figures, and how much of their difference is noise."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.stats import permutation_test

from annotate.learning.gate import LEVEL
from annotate.suggestions.verdict import Gain, Hand, Scores
from ists.intervals import RESAMPLES, difference, paired_test
from ists.links import Link
from ists.metric import Figures, Tally, figures, tally
from ists.pairs import Pair
from ists.scheme import Scheme

#: Types count as better than chance if fewer than this share of their shuffles do as well.
CHANCE_LEVEL = 0.01
#: The share of links with the default label from which types are not tested.
_MOSTLY = 0.7
#: Gold is vetted in stretches of about this many pairs by the same people.
STRETCH = 10
#: A stretch is suspect if this share of its suggestions went unchanged, if neither model's Ali on it reaches this,
#: or if neither's types beat chance at this level.
_UNREAD, _LEAST_ALI, _STRETCH_LEVEL, _STRETCH_SHUFFLES = 0.85, 0.4, 0.05, 199

Answers = Sequence[Sequence[Link]]


def compare(
    gold: Sequence[Pair], candidate: Answers, live: Answers, scheme: Scheme, hands: Sequence[Hand] = ()
) -> Scores:
    """A paired bootstrap and a paired test over pairs, both seeded. The gold is in the order in which it was made."""
    new, old = (
        [tally(pair, links, scheme) for pair, links in zip(gold, answers, strict=True)] for answers in (candidate, live)
    )
    ali, _, _, type_score = (Gain(*gain) for gain in difference(new, old, _figures))
    hands, vetted = hands or [Hand((), None)] * len(gold), []
    for stretch in _stretches(hands):
        pairs = [gold[k] for k in stretch]
        plausible = (
            figures(tallies[k] for k in stretch).ali >= _LEAST_ALI
            and beats_chance(pairs, [answers[k] for k in stretch], scheme, _STRETCH_LEVEL, _STRETCH_SHUFFLES)
            for tallies, answers in ((new, candidate), (old, live))
        )
        if not _is_unread([hands[k] for k in stretch]) and any(plausible):
            vetted += stretch
    return Scores(
        figures(new),
        figures(old),
        ali,
        type_score,
        beats_chance(gold, candidate, scheme),
        beyond_noise=_is_higher(new, old, LEVEL),
        suspect=len(gold) - len(vetted),
        # This second test only guards the first, so it is one-sided.
        holds_on_vetted=_is_higher([new[k] for k in vetted], [old[k] for k in vetted], 2 * LEVEL),
    )


def _figures(sums: Any) -> Figures:
    return figures([sums])


def _is_higher(new: Sequence[Tally], old: Sequence[Tally], level: float) -> bool:
    return figures(new).type_score > figures(old).type_score and paired_test(new, old, _figures)[-1] < level


def _stretches(hands: Sequence[Hand]) -> Iterator[list[int]]:
    """Places in the gold. Whole stretches are judged, since dropping single accepted pairs would favour a candidate.

    People with too few pairs to be judged alone are judged together.
    """
    counts = Counter(hand.people for hand in hands)
    places: dict[tuple[int, ...] | None, list[int]] = defaultdict(list)
    for place, hand in enumerate(hands):
        places[hand.people if 2 * counts[hand.people] >= STRETCH else None].append(place)
    for own in places.values():
        yield from (part.tolist() for part in np.array_split(own, max(1, round(len(own) / STRETCH))))


def _is_unread(hands: Sequence[Hand]) -> bool:
    """Such gold is an earlier model's output, and a candidate that only mimics that model would win on it."""
    assisted = [hand.unchanged for hand in hands if hand.unchanged is not None]
    return 2 * len(assisted) >= len(hands) and sum(assisted) >= _UNREAD * len(assisted)


def beats_chance(
    gold: Sequence[Pair], answers: Answers, scheme: Scheme, level: float = CHANCE_LEVEL, shuffles: int = RESAMPLES
) -> bool:
    """A permutation test of the types of the links that both have. Gold with one type leaves nothing to test."""
    types = Counter(link.type for pair in gold for link in pair.links or () if link.counts_in(scheme))
    # Where most links have the default label, a model that always gives it is no sign of noise.
    if len(types) < 2 or (scheme.default and types[scheme.default] >= _MOSTLY * types.total()):
        return True
    shared = []
    for pair, links in zip(gold, answers, strict=True):
        wanted = {link.sides: link.type for link in pair.links or () if link.counts_in(scheme)}
        shared += [(wanted[link.sides], link.type) for link in links if link.sides in wanted]
    if len(shared) < 2:
        return False
    right, given = np.unique(shared, return_inverse=True)[1].reshape(-1, 2).T
    test = permutation_test(
        [given],
        lambda shuffled, axis: (shuffled == right).sum(axis),
        permutation_type="pairings",
        alternative="greater",
        n_resamples=shuffles,
        batch=100,
        rng=0,
    )
    return bool(test.pvalue < level)
