"""Telling that two pairs are the same pair."""

import hashlib
from collections.abc import Sequence


def fingerprint(tokens1: Sequence[str], tokens2: Sequence[str]) -> str:
    """What duplicates share, whatever their sentence order, case, spacing and punctuation."""
    letters = sorted("".join(filter(str.isalnum, "".join(tokens).casefold())) for tokens in (tokens1, tokens2))
    return hashlib.blake2b(" ".join(letters).encode(), digest_size=16).hexdigest()
