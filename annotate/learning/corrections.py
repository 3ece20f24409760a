"""How much people have had to correct suggestions over time, and where on the way the live model changed."""

import math
from bisect import bisect_right
from datetime import datetime
from itertools import accumulate, pairwise
from typing import NamedTuple

from django.db.models import F

from annotate.projects.models import Project
from annotate.review.models import Annotation, Status
from annotate.suggestions.models import Cause, model_name

#: A spell has at least so many pairs, and there are at most so many spells.
SHORTEST_SPELL = 10
MOST_SPELLS = 40
_ENOUGH_TO_COMPARE = 30
#: The running total is read at most so often, which places a change of model to within a pixel.
_MOST_READINGS = 1000


class Spell(NamedTuple):
    """Suggested pairs that were submitted one after another. `last` counts all that were by its end."""

    last: int
    pairs: int
    per_pair: float
    until: datetime


class Change(NamedTuple):
    """A model went live when so many suggested `pairs` had been submitted."""

    name: str
    method: str
    cause: str
    created: datetime
    pairs: int


class Corrections(NamedTuple):
    spells: list[Spell]
    changes: list[Change]

    @property
    def ends(self) -> list[Spell]:
        """The first and the latest spells, each taken together until they have enough pairs to be compared."""
        count = max(1, min(math.ceil(_ENOUGH_TO_COMPARE / self.spells[0].pairs), len(self.spells) // 2))
        return [_joined(self.spells[:count]), _joined(self.spells[-count:])]


def _joined(spells: list[Spell]) -> Spell:
    pairs = sum(each.pairs for each in spells)
    return spells[-1]._replace(pairs=pairs, per_pair=sum(each.per_pair * each.pairs for each in spells) / pairs)


def corrections_of(project: Project) -> Corrections:
    """A correction is a link that a person changed, added or removed. Blind and practice pairs have no suggestion."""
    readings = _running_totals(project)
    times, counts = [when for _, _, when in readings], [0, *(count for count, _, _ in readings)]
    promotions = project.promotions.exclude(cause=Cause.START).order_by("pk")
    changes = [
        Change(model_name(method, number), method, cause, created, counts[bisect_right(times, created)])
        for method, number, cause, created in promotions.values_list("method", "number", "cause", "created")
    ]
    if not readings:
        return Corrections([], changes)
    spells = max(1, min(MOST_SPELLS, counts[-1] // SHORTEST_SPELL))
    ends = [readings[len(readings) * number // spells - 1] for number in range(1, spells + 1)]
    return Corrections(
        [
            Spell(last, last - before, (total - earlier) / (last - before), until)
            for (before, earlier, _), (last, total, until) in pairwise([(0, 0, times[0]), *ends])
        ],
        changes,
    )


def _running_totals(project: Project) -> list[tuple[int, int, datetime]]:
    """Pairs so far, their corrections, and the time. Times are slow to read, so only every so many pairs give one."""
    work = project.annotations.filter(status=Status.SUBMITTED, suggestion__isnull=False)
    rows = list(work.order_by("submitted", "pk").values_list("pk", F("changed") + F("added") + F("removed")))
    totals = list(accumulate(corrections for _, corrections in rows))
    counts = {rows[count - 1][0]: count for count in range(len(rows), 0, -(len(rows) // _MOST_READINGS + 1))}
    times = Annotation.objects.filter(pk__in=counts).values_list("pk", "submitted")
    return sorted((counts[pk], totals[counts[pk] - 1], when) for pk, when in times if when)
