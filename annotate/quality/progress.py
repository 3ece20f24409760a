"""How far a project has come, and when it will be finished at its recent pace."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, DateField, Q, Sum
from django.db.models.functions import Cast
from django.utils import timezone

from annotate.projects.models import Project, State
from annotate.projects.projects import count_states
from annotate.review.annotations import submitted_work
from annotate.review.models import Kind

#: The forecast goes by this many days, today included. Two whole weeks hold their share of days off.
RECENT_DAYS = 14
LONGEST_FORECAST_DAYS = 3650


@dataclass(frozen=True)
class Day:
    date: date
    submitted: int


@dataclass(frozen=True)
class Progress:
    pairs: int
    states: dict[str, int]
    flagged: int
    submitted: int
    remaining: int
    per_day: float
    finish: date | None
    days: list[Day]


def progress(project: Project) -> Progress:
    today = timezone.localdate()
    # A cast runs inside SQLite, where TruncDate would call Python for every row.
    by_day = (
        submitted_work().filter(project=project).values_list(Cast("submitted", DateField())).annotate(count=Count("*"))
    )
    days = [Day(day, count) for day, count in sorted(by_day)]
    states = count_states(project)
    remaining = _remaining(project)
    per_day = _recent_pace(days, today)
    days_left = math.ceil(remaining / per_day) if per_day else math.inf
    return Progress(
        pairs=project.size,
        states=states,
        flagged=project.pairs.filter(flagged=True).count(),
        submitted=sum(day.submitted for day in days),
        remaining=remaining,
        per_day=per_day,
        finish=today + timedelta(days_left) if 0 < days_left <= LONGEST_FORECAST_DAYS else None,
        days=days,
    )


def _remaining(project: Project) -> int:
    """Annotations still to come. A pair that no one has opened counts as it was dealt, or by the overlap settings."""
    waiting = project.pairs.filter(state=State.OPEN)
    unopened = Q(planned=0)
    totals = waiting.aggregate(
        begun=Sum("planned", default=0),
        assigned=Sum("dealt", filter=unopened, default=0),
        undealt=Count("pk", filter=unopened & Q(dealt=0)),
    )
    done = submitted_work().filter(pair__in=waiting.filter(planned__gt=0), kind=Kind.PLANNED).count()
    each = 1 + (project.overlap_people - 1) * project.overlap_percent / 100
    return int(totals["begun"] - done + totals["assigned"] + round(totals["undealt"] * each))


def _recent_pace(days: list[Day], today: date) -> float:
    if not days:
        return 0
    span = max(1, min(RECENT_DAYS, (today - days[0].date).days + 1))
    return sum(day.submitted for day in days if (today - day.date).days < span) / span
