"""Which gold is trained on, and which is held out for the gate."""

import hashlib
from collections.abc import Collection, Mapping, Sequence

#: One distinct pair in this many is held out.
ONE_IN = 5
#: While blind pairs are at most this share of the gold, all are held out, even where chance brings more than a fifth.
#: Past it the project is largely blind on purpose, and holding them all out would leave little to learn from.
BLIND_CEILING = 0.3


def fingerprint(tokens1: Sequence[str], tokens2: Sequence[str]) -> str:
    """What duplicates share, whatever their sentence order, case, spacing and punctuation."""
    letters = sorted("".join(filter(str.isalnum, "".join(tokens).casefold())) for tokens in (tokens1, tokens2))
    return hashlib.blake2b(" ".join(letters).encode(), digest_size=16).hexdigest()


def place(gold: Collection[str], blind: Collection[str], placed: Mapping[str, bool]) -> dict[str, bool]:
    """Whether each fingerprint in `gold` that is not yet `placed` is held out.

    Blind pairs go first. The others fill up the fifth in the order of their fingerprints, which is
    as good as random and knows nothing of their labels.
    """
    new = sorted((key for key in gold if key not in placed), key=lambda key: (key not in blind, key))
    vacancies = len(gold) // ONE_IN - sum(placed.get(key, False) for key in gold)
    if len(blind) <= BLIND_CEILING * len(gold):
        vacancies = max(vacancies, sum(key in blind for key in new))
    return {key: rank < vacancies for rank, key in enumerate(new)}
