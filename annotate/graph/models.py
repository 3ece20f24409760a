"""A project's own edges and mutes. Imported edges are in the knowledge store, not in this database."""

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from annotate.jobs.models import Job
from annotate.projects.models import Project
from knowledge.edges import MAX_TERM_LENGTH, RELATIONS, Edge
from knowledge.sources import PROJECT

RELATION_CHOICES = [(name, relation.phrase) for name, relation in RELATIONS.items()]


class ProjectEdge(models.Model):
    """Rows are added and deleted, never changed. Their terms are as `Edge.of` gives them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="edges")
    start = models.CharField(max_length=MAX_TERM_LENGTH)
    relation = models.CharField(max_length=20, choices=RELATION_CHOICES)
    end = models.CharField(max_length=MAX_TERM_LENGTH)
    #: The project does not add this edge, but ignores it in every imported source.
    muted = models.BooleanField(default=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "start", "relation", "end", "muted"], name="one_say_per_edge"),
            models.CheckConstraint(condition=~Q(start=F("end")), name="edge_joins_two_terms"),
        ]

    def __str__(self) -> str:
        return self.edge.text

    @property
    def edge(self) -> Edge:
        return Edge(self.start, self.relation, self.end, PROJECT)


class KnowledgeImport(Job):
    """Gives the import page its entry in the admin."""

    class Meta:
        proxy = True
