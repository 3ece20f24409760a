"""Two models' answers against the same gold: the official figures, and how much of their difference is noise."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import permutation_test

from annotate.suggestions.verdict import Gain, Scores
from ists.intervals import RESAMPLES, difference
from ists.links import Link
from ists.metric import figures, tally
from ists.pairs import Pair
from ists.scheme import Scheme

#: Types count as better than chance if fewer than this share of their shuffles do as well.
CHANCE_LEVEL = 0.01

Answers = Sequence[Sequence[Link]]


def compare(gold: Sequence[Pair], candidate: Answers, live: Answers, scheme: Scheme) -> Scores:
    """A paired bootstrap over pairs: each resample scores both models on the same draw. It is seeded."""
    new, old = (
        [tally(pair, links, scheme) for pair, links in zip(gold, answers, strict=True)] for answers in (candidate, live)
    )
    after, before = figures(new), figures(old)
    ali, _, _, type_score = (Gain(*gain) for gain in difference(new, old, lambda sums: figures([sums])))
    # Where nearly every link has the default label, a model that always gives it is no sign of noise.
    return Scores(after, before, ali, type_score, bool(scheme.default) or beats_chance(gold, candidate, scheme))


def beats_chance(gold: Sequence[Pair], answers: Answers, scheme: Scheme) -> bool:
    """A permutation test of the types of the links that both have. Gold with one type leaves nothing to test."""
    if len({link.type for pair in gold for link in pair.links or () if link.counts_in(scheme)}) < 2:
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
        n_resamples=RESAMPLES,
        batch=100,
        rng=0,
    )
    return bool(test.pvalue < CHANCE_LEVEL)
