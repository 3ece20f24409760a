"""The pairs in one cell of a system's confusion matrix, each with the gold's links and the system's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.contrib.auth.models import User

import ists.pairs
from annotate.errors import Refused
from annotate.learning.models import Glimpse
from annotate.projects.duplicates import fingerprint
from annotate.projects.models import Pair
from annotate.review.models import Annotation, Gold, Sighting, Status
from annotate.systems.comparison import Comparison
from annotate.systems.results import Mark
from ists.links import Link
from ists.scoresheet import confusions, headings


class Match(NamedTuple):
    gold: Link | None
    system: Link | None


@dataclass(frozen=True)
class Example:
    pair: Pair
    gold: ists.pairs.Pair
    #: Its links are None if the system lacks the pair.
    said: ists.pairs.Pair
    #: The links that put it in the cell.
    matches: list[Match]
    trained: bool
    shown: bool


class Cell:
    def __init__(self, comparison: Comparison, row: int, column: int) -> None:
        self.scheme, self.row, self.column = comparison.project.scheme, row, column
        system, names = comparison.confused, headings(self.scheme)
        if system is None or comparison.choice.confusion not in ("", system.entrant.key):
            raise Refused("That system has no results on this gold. Score it on the Systems page.")
        if max(row, column) >= len(names):
            raise Refused(f"The matrix has {len(names)} rows and columns, counted from 0.")
        self.entrant, self.results = system.entrant, system.results
        self.gold_label, self.system_label = names[row], names[column]
        #: The places of its pairs in the results.
        self.places: list[int] = self.results.sheet.pairs_in(row, column).tolist()

    def show(self, *, user: User, places: Sequence[int]) -> list[Example]:
        """Those pairs, less any copy of one that `user` is annotating blind. It is recorded that they saw them."""
        ids = self.results.golds[list(places)].tolist()
        found, blind = Gold.objects.select_related("pair").in_bulk(ids), _held_blind(user)
        golds = {
            place: gold
            for place, pk in zip(places, ids, strict=True)
            if (gold := found.get(pk)) and fingerprint(gold.pair.tokens1, gold.pair.tokens2) not in blind
        }
        self._note(user, list(golds.values()))
        answers, examples = self.entrant.answers(list(golds.values())), []
        for place, gold in golds.items():
            wanted, answer = gold.applied_to(gold.pair, self.scheme), answers.get(gold.pk)
            said = answer.applied_to(gold.pair, self.scheme) if answer else gold.pair.to_ists()
            matches = [
                Match(one, other)
                for row, column, one, other in confusions((wanted, said.links or ()), self.scheme)
                if (row, column) == (self.row, self.column)
            ]
            marks = Mark(int(self.results.marks[place]))
            examples.append(Example(gold.pair, wanted, said, matches, Mark.TRAINED in marks, Mark.SHOWN in marks))
        return examples

    def _note(self, user: User, golds: Sequence[Gold]) -> None:
        """A system's links could sway even the sole author of the gold, so every pair counts as sighted."""
        Sighting.objects.bulk_create([Sighting(pair=gold.pair, user=user) for gold in golds], ignore_conflicts=True)
        glimpses = [Glimpse(gold=gold, system=self.entrant.source) for gold in golds]
        Glimpse.objects.bulk_create(glimpses, ignore_conflicts=True)


def _held_blind(user: User) -> set[str]:
    held = Annotation.objects.filter(user=user, pair__blind=True, status__in=[Status.DRAFT, Status.LAPSED])
    return {fingerprint(*tokens) for tokens in held.values_list("pair__tokens1", "pair__tokens2")}
