"""Pair ids: telling which are taken, and numbering the pairs that need one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ists.pairs import Pair


def as_number(pair_id: str) -> int | None:
    """The id's value if it is a plain whole number. "007" is a name, and not 7."""
    plain = pair_id.isascii() and pair_id.isdigit() and len(pair_id) < 16 and (pair_id[0] != "0" or pair_id == "0")
    return int(pair_id) if plain else None


class Ids:
    """A set of ids that holds a run of consecutive numbers, the usual case, in no memory."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.highest = 0
        self._run = range(0)
        self._others: set[str] = set()
        for pair_id in taken:
            self.take(pair_id)

    def take(self, pair_id: str) -> bool:
        """Mark the id as taken. False if it already was."""
        number = as_number(pair_id)
        if pair_id in self._others or (number is not None and number in self._run):
            return False
        if number is not None and (not self._run or number == self._run.stop):
            self._run = range(self._run.start if self._run else number, number + 1)
        else:
            self._others.add(pair_id)
        self.highest = max(self.highest, number or 0)
        return True

    def assign(self, wanted: str | None) -> str:
        """`wanted` if it is free, else the next number."""
        if wanted is not None and self.take(wanted):
            return wanted
        self.highest += 1
        while not self.take(str(self.highest)):
            self.highest += 1
        return str(self.highest)


def numbered(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """The pairs, each with an id that no other has."""
    ids = Ids()
    for pair in pairs:
        pair_id = ids.assign(pair.id)
        yield pair if pair_id == pair.id else replace(pair, id=pair_id)
