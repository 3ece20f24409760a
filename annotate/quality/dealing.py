"""Deals pairs: exactly so many with overlap and so many blind, and the overlap evenly over each two people."""

import random
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np


class Shares(NamedTuple):
    overlap_percent: int
    overlap_people: int
    blind_percent: int


class Opened(NamedTuple):
    """A pair that someone has opened, which keeps its number of people and its blindness."""

    id: int
    planned: int
    blind: bool
    vacant: bool
    holders: Collection[int] = ()
    #: Others who cannot be given it, having skipped it.
    barred: Collection[int] = ()


class Hand(NamedTuple):
    people: int
    blind: bool
    #: Empty where anyone of the assignment may take it.
    reserved: frozenset[int] = frozenset()


def still_due(percent: int, *, total: int, already: int, unopened: int) -> int:
    """How many of the unopened pairs it takes to bring the share of all pairs to `percent`, or nearest to it."""
    return min(max((total * percent + 50) // 100 - already, 0), unopened)


def deal(
    unopened: Sequence[int], opened: Sequence[Opened], shares: Shares, quotas: Mapping[int, int | None]
) -> dict[int, Hand]:
    """A hand for every pair, by id. Only overlap pairs are reserved: the rest go to whoever asks first."""
    sizes = {"total": len(unopened) + len(opened), "unopened": len(unopened)}
    overlap = still_due(shares.overlap_percent, already=sum(each.planned > 1 for each in opened), **sizes)
    blind = still_due(shares.blind_percent, already=sum(each.blind for each in opened), **sizes)
    # Overlap pairs get their proportion of the blind ones, since blind agreement rests on those that are both.
    both = round(overlap * blind / len(unopened)) if unopened else 0
    table = _Table(quotas)
    for pair in opened:
        table.seat(pair.holders)
    hands = {
        pair.id: Hand(pair.planned, pair.blind, table.fill(pair.planned, pair.holders, pair.barred))
        if pair.vacant and pair.planned > 1
        else Hand(pair.planned, pair.blind)
        for pair in opened
    }
    for place, pk in enumerate(random.sample(unopened, len(unopened))):
        if place < overlap:
            hands[pk] = Hand(shares.overlap_people, place < both, table.fill(shares.overlap_people))
        else:
            hands[pk] = Hand(1, place - overlap < blind - both)
    return hands


class _Table:
    """How many pairs each two people share so far, and what is left of each one's quota."""

    def __init__(self, quotas: Mapping[int, int | None]) -> None:
        self.people = list(quotas)
        self.seats = {user: seat for seat, user in enumerate(self.people)}
        self.room = np.array([np.inf if quota is None else quota for quota in quotas.values()], dtype=float)
        self.shared = np.zeros((len(quotas), len(quotas)))

    def seat(self, users: Collection[int], *, beside: Collection[int] = ()) -> None:
        new, old = ([self.seats[user] for user in group if user in self.seats] for group in (users, beside))
        self.room[new] -= 1
        for one, other in (*combinations(new, 2), *((one, other) for one in new for other in old)):
            self.shared[one, other] += 1
            self.shared[other, one] += 1

    def fill(self, size: int, holders: Collection[int] = (), barred: Collection[int] = ()) -> frozenset[int]:
        """`holders` and those who have shared least with them and each other. No one, if too few have room."""
        free = self.room > 0
        free[[self.seats[user] for user in (*holders, *barred) if user in self.seats]] = False
        if free.sum() < size - len(holders):
            return frozenset()
        load = self.shared.sum(axis=1)
        # Among equals, the person with the least overlap so far. This is less than a half, so it only breaks ties.
        cost = np.where(free, load / (2 * load.max() + 1), np.inf)
        crew = [self.seats[user] for user in holders if user in self.seats]
        chosen: list[int] = []
        while len(holders) + len(chosen) < size:
            if crew or chosen:
                seat = int((cost + self.shared[crew + chosen].sum(axis=0)).argmin())
            else:
                couples = self.shared + cost[:, None] + cost[None, :]
                np.fill_diagonal(couples, np.inf)
                seat = int(couples.argmin()) // len(cost) if np.isfinite(couples).any() else int(cost.argmin())
            chosen.append(seat)
            cost[seat] = np.inf
        users = [self.people[seat] for seat in chosen]
        self.seat(users, beside=holders)
        return frozenset((*holders, *users))
