"""Each person's pairs and active time between two dates."""

import io
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.utils import timezone

from annotate.errors import Refused
from annotate.projects.models import Project
from annotate.review.models import Gold, Kind, Origin, Revision
from ists.linktable import inert, start_table

_COUNTED = ("pairs", "practice_pairs", "adjudicated", "seconds")


@dataclass(frozen=True)
class Work:
    pairs: int
    practice_pairs: int
    adjudicated: int
    seconds: int

    @property
    def hours(self) -> float:
        return self.seconds / 3600

    @property
    def clock(self) -> str:
        return f"{self.seconds // 3600}:{self.seconds // 60 % 60:02}:{self.seconds % 60:02}"


@dataclass(frozen=True)
class Shift(Work):
    username: str
    member: bool


@dataclass(frozen=True)
class Timesheet:
    start: date
    end: date
    people: list[Shift]
    total: Work


def timesheet(project: Project, *, start: date | None = None, end: date | None = None) -> Timesheet:
    """Both days count, in UTC. By default it ends today, and starts on the first of its last month.

    A pair counts on the day of its first submission, and time on the day of its save, so that adjoining timesheets
    count nothing twice. Work on a pair that was later excluded or corrected was still done.
    """
    end = end or timezone.localdate()
    start = start or end.replace(day=1)
    if start > end:
        raise Refused(f"The first day, {start}, comes after the last, {end}.")
    zone = timezone.get_current_timezone()
    period = datetime.combine(start, time.min, zone), datetime.combine(end, time.max, zone)

    sums: dict[int, Counter[str]] = defaultdict(Counter)
    submitted = project.annotations.filter(submitted__range=period).values_list("user")
    for user, everything, practice in submitted.annotate(Count("pk"), n=Count("pk", filter=Q(kind=Kind.PRACTICE))):
        sums[user].update(pairs=everything - practice, practice_pairs=practice)
    saves = Revision.objects.filter(annotation__project=project, created__range=period)
    for user, seconds in saves.values_list("annotation__user").annotate(Sum("seconds")):
        sums[user]["seconds"] = round(seconds)
    # Asked so, SQLite starts from the few golds that have an adjudicator, and not from all the project's pairs.
    ours = Exists(project.all_pairs.filter(pk=OuterRef("pair")))
    decisions = Gold.objects.filter(ours, adjudicator__gt=0, origin=Origin.ADJUDICATED, created__range=period)
    for user, pairs in decisions.values_list("adjudicator").annotate(Count("pair", distinct=True)):
        sums[user]["adjudicated"] = pairs

    members = set(project.memberships.values_list("user", flat=True))
    users = User.objects.filter(pk__in={*sums, *members}).order_by("username").values_list("pk", "username")
    people = [
        Shift(username=username, member=pk in members, **{name: sums[pk][name] for name in _COUNTED})
        for pk, username in users
    ]
    return Timesheet(start, end, people, Work(*(sum(each[name] for each in sums.values()) for name in _COUNTED)))


def as_csv(sheet: Timesheet) -> str:
    stream = io.StringIO(newline="")
    add_rows = start_table(stream, ("username", "start", "end", *_COUNTED, "hours"))
    add_rows(
        (inert(each.username), sheet.start, sheet.end, *(getattr(each, name) for name in _COUNTED), f"{each.hours:.2f}")
        for each in sheet.people
    )
    return stream.getvalue()
