"""The knowledge graph as a project sees it."""

from django.conf import settings

from annotate.projects.models import Project
from knowledge.graph import Graph
from knowledge.stores import open_store


def graph_for(project: Project | None) -> Graph:
    return Graph(open_store(settings.LIGATURE_HOME / "knowledge.sqlite3"))
