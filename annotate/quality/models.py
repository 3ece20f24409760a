"""What managers did to many pairs at once, with all that it takes to undo it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.projects.models import Assignment, Project


class Action(models.Model):
    """It names pairs by id and by no foreign key, so a batch can be removed from under it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="actions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    #: A key of `bulk.DEEDS`, and the fields of that deed.
    kind = models.CharField(max_length=20)
    terms = models.JSONField()
    #: Which pairs, in words.
    scope = models.CharField(max_length=300)
    #: How many pairs it has changed, and on how many of those that has been undone.
    changed = models.PositiveIntegerField(default=0)
    reverted = models.PositiveIntegerField(default=0)
    assignment = models.OneToOneField(Assignment, models.SET_NULL, null=True, related_name="action")
    #: The latest job that worked on it, if it was too large to do at once.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    undone = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Action {self.pk} ({self.kind})"

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.unfinished


class Step(models.Model):
    """Some of an action's pairs: either still to do, or changed in one transaction and not undone yet."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="steps")
    #: The ids of those still to do.
    pairs = models.JSONField()
    #: Null for those. Otherwise, for each pair that was changed, the pair's id and what its deed needs to undo that.
    before = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Step {self.pk}"
