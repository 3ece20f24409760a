"""Chunk boundaries: a sentence's chunks are the sorted indices of the tokens that start one."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ists.links import Link
from ists.scheme import NOALI

Chunks = tuple[int, ...]


def spans(chunks: Sequence[int], length: int) -> list[range]:
    """The token indices of each chunk of a sentence of `length` tokens."""
    return [range(start, end) for start, end in pairwise((*chunks, length))]


def words(length: int) -> Chunks:
    """Each word as a chunk of its own."""
    return tuple(range(length))


def are_valid(chunks: Sequence[int], length: int) -> bool:
    return bool(chunks) and chunks[0] == 0 and all(a < b for a, b in pairwise((*chunks, length)))


def derive(sides: Iterable[Sequence[int]], length: int) -> Chunks:
    """The boundaries that links give away: a chunk ends wherever the links on its tokens change."""
    memberships: list[list[int]] = [[] for _ in range(length)]
    for number, side in enumerate(sides):
        for token in side:
            memberships[token].append(number)
    return tuple(i for i in range(length) if i == 0 or memberships[i] != memberships[i - 1])


def with_leftovers(links: Iterable[Link], spans1: Iterable[range], spans2: Iterable[range]) -> tuple[Link, ...]:
    """`links`, then a NOALI for what each chunk has left over, so that every token is covered."""
    links = tuple(links)
    covered1 = {token for link in links for token in link.source}
    covered2 = {token for link in links for token in link.target}
    left1 = (tuple(token for token in span if token not in covered1) for span in spans1)
    left2 = (tuple(token for token in span if token not in covered2) for span in spans2)
    return (
        *links,
        *(Link(tokens, (), NOALI) for tokens in left1 if tokens),
        *(Link((), tokens, NOALI) for tokens in left2 if tokens),
    )
