"""Which pairs a model has been trained on. They are known by fingerprint, so that a duplicate counts too."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

from annotate.learning.models import Retraining
from annotate.projects.duplicates import fingerprint
from annotate.projects.models import Pair
from annotate.review.models import Gold
from annotate.suggestions.live import LiveModel
from annotate.suggestions.models import Version

#: The start of the fingerprint of each pair that a shipped model learnt from. `benchmarks.shipped_pairs` writes it.
SHIPPED_PAIRS = Path(__file__).with_name("shipped_pairs.json")
DIGITS = 12
_AT_ONCE = 2000


def trained_on(model: LiveModel) -> Callable[[Pair], bool]:
    """What an added version learnt elsewhere is not known, and the shipped model's data stands in for it."""
    known = set(_shipped(model.method))
    if model.version and not model.version.added:
        known |= {key[:DIGITS] for key in learnt_here(model.version)}

    def is_known(pair: Pair) -> bool:
        """A pair whose text was corrected is much the same pair."""
        own = fingerprint(pair.tokens1, pair.tokens2)[:DIGITS] in known
        return own or (pair.replaces is not None and is_known(pair.replaces))

    return is_known


@cache
def _shipped(method: str) -> frozenset[str]:
    sets = json.loads(SHIPPED_PAIRS.read_bytes()).values()
    return frozenset(key for each in sets if method in each["methods"] for key in each["pairs"].split())


def learnt_here(version: Version) -> set[str]:
    snapshot = Retraining.objects.filter(version=version).values_list("snapshot", flat=True).first() or {}
    ids = snapshot.get("training", [])
    golds = (Gold.objects.filter(pk__in=ids[start : start + _AT_ONCE]) for start in range(0, len(ids), _AT_ONCE))
    keys = [fingerprint(*tokens) for some in golds for tokens in some.values_list("pair__tokens1", "pair__tokens2")]
    if ids and len(keys) == len(ids):
        return set(keys)
    # Some of its pairs went with their batch, and may have come back in another. The training side holds them all.
    side = version.project.placements.filter(held_out=False)
    return {*keys, *side.values_list("fingerprint", flat=True)}
