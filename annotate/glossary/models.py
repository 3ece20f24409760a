"""Edges that wait for a manager, and how many pairs a project's own edges touch."""

from django.conf import settings
from django.db import models

from annotate.graph.models import RELATION_CHOICES
from annotate.projects.models import Project
from knowledge.edges import MAX_TERM_LENGTH, Edge
from knowledge.sources import PROJECT


class Claim(models.Model):
    """An edge to add or to mute. Its terms are as `Edge.of` gives them."""

    start = models.CharField(max_length=MAX_TERM_LENGTH)
    relation = models.CharField(max_length=20, choices=RELATION_CHOICES)
    end = models.CharField(max_length=MAX_TERM_LENGTH)
    muted = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.edge.text

    @property
    def edge(self) -> Edge:
        return Edge(self.start, self.relation, self.end, PROJECT)


class Proposal(Claim):
    project = models.ForeignKey(Project, models.CASCADE, related_name="proposals", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "user", "start", "relation", "end", "muted"], name="proposed_once"
            )
        ]


class Dismissal(Claim):
    """A manager does not want this edge, whoever or whatever proposes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="dismissals", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "start", "relation", "end", "muted"], name="dismissed_once")
        ]


class Reach(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    #: Names the pairs and the edges that were counted.
    stamp = models.CharField(max_length=200)
    #: By the id of an own edge. One that touches no pair is left out.
    pairs = models.JSONField()

    def __str__(self) -> str:
        return f"Reach of the edges of project {self.project_id}"
