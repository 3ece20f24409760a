"""How many pairs a model gets at once. A worker cannot leave a batch, so whoever is waiting waits for its end."""

from collections.abc import Sequence

from ists.pairs import Pair

BATCH = 48
SECONDS_A_BATCH = 1.0
#: Until a model has been timed: about ten short pairs.
_FIRST_EFFORT = 250.0
#: A pair of this many tokens takes twice as long for each of them as a short one.
_DOUBLING = 200


class Pace:
    """Learns how much a model does in a second on this machine."""

    def __init__(self) -> None:
        self.effort = _FIRST_EFFORT

    def fitting(self, pairs: Sequence[Pair]) -> int:
        """How many of the first `pairs` make a batch: one at least."""
        total = 0.0
        for count, pair in enumerate(pairs[:BATCH]):
            total += _effort(pair)
            if count and total > self.effort:
                return count
        return min(len(pairs), BATCH)

    def took(self, pairs: Sequence[Pair], seconds: float) -> None:
        done = sum(map(_effort, pairs))
        possible = done * SECONDS_A_BATCH / max(seconds, 1e-3)
        # A batch that was quick never lowers it, since a small one is mostly overhead.
        self.effort = possible if seconds > SECONDS_A_BATCH else max(self.effort, min(possible, 2 * done))


def _effort(pair: Pair) -> float:
    tokens = len(pair.tokens1) + len(pair.tokens2)
    return tokens * (1 + tokens / _DOUBLING)
