"""What systems said of a project's gold pairs, and how they did. It is all derived, and annotators see none of it."""

from django.db import models

from annotate.projects.models import Alignment, Pair, Project


class Scoring(models.Model):
    """One system's results, as of the last time that it was scored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scorings", db_index=False)
    #: An `Entrant`'s.
    key = models.CharField(max_length=80)
    #: The entrant's `stamp` when its predictions were made.
    stamp = models.JSONField(default=dict)
    #: Its `results.Results`, packed. Empty until it has been scored.
    packed = models.TextField(blank=True)
    scored = models.DateTimeField(null=True)
    #: Why its model could not be run, the last time.
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_scoring_per_system")]

    def __str__(self) -> str:
        return f"Scoring of {self.key}"


class Prediction(Alignment):
    """A model's links for a gold pair. It is no `Suggestion`, so that no queue or editor can come upon it."""

    scoring = models.ForeignKey(Scoring, models.CASCADE, related_name="predictions", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="predictions")
    #: The two sentences' chunks as the model was given them; null where it chunked for itself.
    given = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scoring", "pair"], name="one_prediction_per_pair")]

    def __str__(self) -> str:
        return f"Prediction {self.pk}"
