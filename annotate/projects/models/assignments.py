"""Pairs that a manager has given to chosen people, and each person's quota of them."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotate.projects.models.projects import Project

#: The lane of the pairs that every member may take. Any other lane is the id of an assignment.
OPEN_LANE = 0


def listed(users: Iterable[int]) -> str:
    """People's ids as one column. Each stands between commas, so none is found inside another."""
    ids = "".join(f",{user}" for user in sorted(users))
    return ids and f"{ids},"


def unlisted(column: str) -> set[int]:
    return {*map(int, column.split(",")[1:-1])}


class Assignment(models.Model):
    """The terms on which some pairs were given out. Without shares, it is for every member."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments")
    #: Which pairs, in words.
    name = models.CharField(max_length=300)
    #: Its number among the project's pilots, from 1; null if it is none.
    pilot = models.PositiveIntegerField(null=True)
    overlap_percent = models.PositiveSmallIntegerField()
    overlap_people = models.PositiveSmallIntegerField()
    blind_percent = models.PositiveSmallIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "pilot"], name="one_pilot_per_number")]

    def __str__(self) -> str:
        return self.name


class Share(models.Model):
    """One person's part in an assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="shares", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    #: The most of its pairs that they get, counting all that they hold or have submitted; null for no limit.
    quota = models.PositiveIntegerField(null=True)
    #: Raised by each claim under a quota, so that two tabs cannot both take the last place.
    claims = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "user"], name="one_share_per_person")]

    def __str__(self) -> str:
        return f"Share of {self.user} in {self.assignment}"
