"""Retraining runs, the gold that is held out from them, what the audit finds, and glimpses of systems' links."""

from django.db import models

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


class Doubt(models.TextChoices):
    MODEL = "model", "The model disagrees"
    ELSEWHERE = "elsewhere", "Labelled differently elsewhere"


class Finding(models.Model):
    """A reason to look at one gold link again. It lapses when that gold is replaced."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings")
    gold = models.ForeignKey(Gold, models.CASCADE, related_name="findings", db_index=False)
    kind = models.CharField(max_length=10, choices=Doubt)
    #: A digest of the link's tokens, by which a later audit knows a dismissed finding.
    place = models.CharField(max_length=32)
    text1 = models.TextField(help_text="The words in sentence 1.")
    text2 = models.TextField(help_text="The words in sentence 2.")
    gold_label = models.TextField(help_text="What the gold says of them.")
    other_label = models.TextField(help_text="What the model says, or most other pairs.")
    other_gold = models.ForeignKey(Gold, models.CASCADE, null=True, related_name="+")
    strength = models.FloatField(help_text="The model's confidence, or the share of pairs with the other label.")
    dismissed = models.BooleanField(default=False)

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
