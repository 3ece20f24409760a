"""Telling that two pairs are the same pair."""

import hashlib
import unicodedata
from collections.abc import Sequence


def fingerprint(tokens1: Sequence[str], tokens2: Sequence[str]) -> str:
    """What duplicates share, whatever their sentence order, case, spacing and punctuation."""
    letters = sorted("".join(filter(_tells_words_apart, "".join(tokens).casefold())) for tokens in (tokens1, tokens2))
    return hashlib.blake2b(" ".join(letters).encode(), digest_size=16).hexdigest()


def _tells_words_apart(character: str) -> bool:
    """In Devanagari, Thai and many other scripts, vowels are marks and not letters."""
    return character.isalnum() or (not character.isascii() and unicodedata.category(character)[0] == "M")
