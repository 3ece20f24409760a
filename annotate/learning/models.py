"""Retraining runs and their schedules, the held-out gold, what the audit finds, and glimpses of systems' links."""

from typing import ClassVar

from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models
from django_celery_beat.models import PeriodicTask

from annotate.jobs.models import Job
from annotate.projects.models import Project
from annotate.review.models import Gold
from annotate.suggestions.models import Version


class Placement(models.Model):
    """The side that a pair and its duplicates are on. It is written once and never changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="placements", db_index=False)
    fingerprint = models.CharField(max_length=32)
    held_out = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "fingerprint"], name="one_side_per_pair")]

    def __str__(self) -> str:
        return "held out" if self.held_out else "training"


class Retraining(models.Model):
    """One run. Its state, progress and log are its job's."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="retrainings")
    job = models.OneToOneField(Job, models.CASCADE, related_name="retraining")
    version = models.OneToOneField(Version, models.SET_NULL, null=True, related_name="retraining")
    scheduled = models.BooleanField(default=False)
    #: The ids of the gold rows under "training", "held_out" and "deciding". Gold rows never change.
    snapshot = models.JSONField(default=dict)
    #: The snapshot's size and highest id, from which new gold is counted.
    gold_count = models.PositiveIntegerField(default=0)
    newest_gold = models.PositiveBigIntegerField(default=0)
    #: For each stage, in order: {"stage": name, "points": [[share of the stage done, mean loss], ...]}.
    losses = models.JSONField(default=list)

    class Meta:
        ordering = ["-id"]
        verbose_name = "retraining run"

    def __str__(self) -> str:
        return f"Run {self.pk} of {self.project}"


class Schedule(PeriodicTask):  # type: ignore[misc]
    """When to retrain which projects. Its name, its times and its switch are the periodic task's."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    min_new_gold = models.PositiveIntegerField(
        "new gold pairs",
        default=50,
        validators=[MinValueValidator(1)],
        help_text="A project is retrained if at least so many are new or changed since its last finished run.",
    )
    #: What it did the last time, or why it could not, and the runs that came of it.
    outcome = models.TextField(blank=True, editable=False)
    failure = models.TextField(blank=True, editable=False)
    runs = models.ManyToManyField(Retraining, related_name="+", editable=False)

    objects: ClassVar[models.Manager["Schedule"]] = models.Manager()

    def __str__(self) -> str:
        return str(self.name)


class Doubt(models.TextChoices):
    MODEL = "model", "The model disagrees"
    ELSEWHERE = "elsewhere", "Labelled differently elsewhere"


class Fate(models.TextChoices):
    STANDS = "stands"
    #: The link has changed, or its like in the pair that the finding quotes.
    CORRECTED = "corrected"
    #: The latest audit did not find it.
    DROPPED = "dropped"


class Finding(models.Model):
    """A reason to look at one gold link again. It holds for as long as the pair's gold says the same of that link."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings")
    #: The gold in which it was first found. Once that is replaced, the gate knows that a hint came before the change.
    gold = models.ForeignKey(Gold, models.CASCADE, related_name="findings", db_index=False)
    kind = models.CharField(max_length=10, choices=Doubt)
    #: The link's tokens, and a digest of them by which a later audit knows the finding again.
    source = models.JSONField(default=list)
    target = models.JSONField(default=list)
    place = models.CharField(max_length=32)
    text1 = models.TextField(help_text="The words in sentence 1.")
    text2 = models.TextField(help_text="The words in sentence 2.")
    gold_label = models.TextField(help_text="What the gold says of them.")
    other_label = models.TextField(help_text="What the model says, or most other pairs.")
    other_gold = models.ForeignKey(Gold, models.CASCADE, null=True, related_name="+")
    strength = models.FloatField(help_text="The model's confidence, or the share of pairs with the other label.")
    fate = models.CharField(max_length=10, choices=Fate, default=Fate.STANDS)
    #: The golds of the two pairs by which `fate` was last decided.
    checked = models.ForeignKey(Gold, models.SET_NULL, null=True, related_name="+")
    other_checked = models.ForeignKey(Gold, models.SET_NULL, null=True, related_name="+")
    dismissed = models.BooleanField(default=False)
    dismissed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    dismissed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-strength", "id"]
        constraints = [models.UniqueConstraint(fields=["gold", "kind", "place"], name="one_finding_per_link")]

    def __str__(self) -> str:
        return f"{self.gold_label} or {self.other_label}"


class Glimpse(models.Model):
    """Someone saw a system's links beside this gold, so whatever gold replaces it is not free of that system."""

    gold = models.ForeignKey(Gold, models.CASCADE, related_name="glimpses", db_index=False)
    #: A model's name, or the key of an imported system.
    system = models.CharField(max_length=80)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["gold", "system"], name="one_glimpse_per_system")]

    def __str__(self) -> str:
        return f"Glimpse of {self.system}"
