"""Telling that two pairs are the same pair."""

import hashlib
import unicodedata
from collections.abc import Sequence

from ists.tokens import letters


def digest(text1: str, text2: str) -> int:
    """What a pair is known by: its two sentences, spacing aside."""
    sentences = unicodedata.normalize("NFC", f"{letters(text1)} {letters(text2)}")
    return int.from_bytes(hashlib.blake2b(sentences.encode(), digest_size=8).digest(), signed=True)


def fingerprint(tokens1: Sequence[str], tokens2: Sequence[str]) -> str:
    """What duplicates share, whatever their sentence order, case, spacing and punctuation."""
    sides = sorted("".join(filter(_tells_words_apart, "".join(tokens).casefold())) for tokens in (tokens1, tokens2))
    return hashlib.blake2b(" ".join(sides).encode(), digest_size=16).hexdigest()


def _tells_words_apart(character: str) -> bool:
    """In Devanagari, Thai and many other scripts, vowels are marks and not letters."""
    return character.isalnum() or (not character.isascii() and unicodedata.category(character)[0] == "M")
