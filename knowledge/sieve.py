"""A Bloom filter of the term pairs that a source joins.

Nearly all word pairs of two sentences have no edge. Each import leaves its sieve in the store, and readers keep a copy
in memory, so that only the few pairs that pass are asked for. A pair that has an edge always passes.
"""

import hashlib
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

#: With two bits set for each edge, about one pair in seventy passes without one. A capped sieve lets more through.
_BYTES_PER_EDGE = 2
_MAX_BYTES = 1 << 25


def build(batches: Iterable[Sequence[tuple[str, str, str, float]]], edges: int) -> bytes:
    """The sieve of `edges` rows of (start, relation, end, weight)."""
    bits = np.zeros(min(max(_BYTES_PER_EDGE * edges, 1), _MAX_BYTES), dtype=np.uint8)
    for batch in batches:
        keys = _hashes(row[0] for row in batch) + _hashes(row[2] for row in batch)
        np.bitwise_or.at(bits, *_places(keys, len(bits)))
    return bits.tobytes()


def digest(sieve: bytes) -> str:
    return hashlib.sha256(sieve).hexdigest()


class Sieves:
    """A reader's copies of a store's sieves."""

    def __init__(self) -> None:
        self._held: dict[str, NDArray[np.uint8]] = {}

    def sift(
        self, wanted: Mapping[str, Collection[str]], digests: Iterable[str], fetch: Callable[[str], bytes]
    ) -> list[tuple[str, str]]:
        """The wanted pairs that may have an edge, each once. `digests` name the sieves that are in the store now."""
        before = self._held
        held = self._held = {
            name: before[name] if name in before else np.frombuffer(fetch(name), dtype=np.uint8) for name in digests
        }
        terms, others = list(wanted), list(chain.from_iterable(wanted.values()))
        owners = np.repeat(np.arange(len(terms)), [len(each) for each in wanted.values()])
        distinct = list(set(others))
        hash_of = dict(zip(distinct, _hashes(distinct).tolist(), strict=True))
        keys = _hashes(terms)[owners] + np.fromiter(map(hash_of.__getitem__, others), np.uint64, len(others))
        passing = np.zeros(len(keys), dtype=bool)
        for bits in held.values():
            places, masks = _places(keys, len(bits))
            passing |= (bits[places] & masks).all(axis=0)
        found = zip(owners[passing].tolist(), np.flatnonzero(passing).tolist(), strict=True)
        pairs = ((terms[owner], others[place]) for owner, place in found)
        return list({(a, b) if a < b else (b, a) for a, b in pairs})


def _hashes(terms: Iterable[str]) -> NDArray[np.uint64]:
    """The same in every process. A pair's key is the sum of its terms' hashes, and so has no direction."""
    values = np.fromiter((zlib.crc32(term.encode(errors="replace")) for term in terms), np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        values *= np.uint64(multiplier)
        values ^= values >> np.uint64(31)
    return values


def _places(keys: NDArray[np.uint64], size: int) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Two arrays of (2, keys): the bytes that hold each key's two bits, and the bits within them."""
    positions = np.stack([keys, keys >> np.uint64(32)]).astype(np.uint32) % np.uint32(8 * size)
    return (positions >> 3).astype(np.intp), np.uint8(1) << (positions & 7).astype(np.uint8)
