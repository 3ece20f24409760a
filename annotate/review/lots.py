"""How many people get a pair, and whether blind. The project's shares are exact in each batch, and not left to chance.

Unopened pairs draw lots a hundred at a time, in the queue's order. The lots of one draw lie evenly between 0 and 100,
so whatever a share is set to, just that many of them fall under it.
"""

import random

from django.db import transaction

from annotate.projects.models import Batch, Pair
from annotate.statements import update_row

_DRAW = 100


def plan_of(pair: Pair) -> tuple[int, bool]:
    """The `planned` and `blind` of a pair that is being opened."""
    if pair.dealt:
        return pair.dealt, pair.dealt_blind
    project = pair.project
    certain = {project.overlap_percent, project.blind_percent} <= {0, 100}
    overlap, blind = (50, 50) if certain else pair.lots or _draw(pair)
    return project.overlap_people if overlap <= project.overlap_percent else 1, blind <= project.blind_percent


@transaction.atomic
def _draw(pair: Pair) -> list[float]:
    """Draws for `pair` and those that follow it, and returns its own lots."""
    list(Batch.objects.select_for_update(no_key=True).filter(pk=pair.batch_id))
    if drawn := Pair.objects.filter(pk=pair.pk).values_list("lots", flat=True).first():
        return list(drawn)
    waiting = Pair.objects.filter(lane=pair.lane, batch=pair.batch_id, vacant=True, planned=0, dealt=0)
    others = waiting.filter(lots__isnull=True).exclude(pk=pair.pk).order_by(pair.project.queue_field).only("pk")
    # Locked in the order of their ids, as by all else that holds several pairs.
    pairs = sorted([pair, *others[: _DRAW - 1]], key=lambda each: each.pk)
    lots = [(place + 0.5) * 100 / len(pairs) for place in range(len(pairs))]
    for each, *own in zip(pairs, random.sample(lots, len(lots)), random.sample(lots, len(lots)), strict=True):
        each.lots = own
        update_row(each, {"lots": own})
    return list(pair.lots or ())
