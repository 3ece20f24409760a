"""What the knowledge pages and their API routes accept and give."""

from typing import Any

from rest_framework import serializers

from annotate.graph.models import ProjectEdge
from annotate.graph.store import SourceCounts, Status
from knowledge.edges import MAX_TERM_LENGTH, Edge
from knowledge.importing import READERS
from knowledge.sources import CONCEPTNET, SOURCES


class SourceCountsSerializer(serializers.Serializer[SourceCounts]):
    name = serializers.CharField()
    credit = serializers.CharField()
    url = serializers.URLField()
    edges = serializers.IntegerField()
    relations = serializers.DictField(child=serializers.IntegerField())


class KnowledgeSerializer(serializers.Serializer[Status]):
    store = serializers.CharField(help_text="SQLite or Neo4j.")
    sources = SourceCountsSerializer(many=True)
    problem = serializers.CharField(allow_blank=True, help_text="Why the store cannot be reached; empty if it can.")
    hint = serializers.CharField(allow_blank=True, help_text="How to fill the graph, if it is empty.")


class LookUpSerializer(serializers.Serializer[Any]):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH)
    other = serializers.CharField(
        max_length=MAX_TERM_LENGTH, required=False, allow_blank=True, help_text="Only the edges to this term."
    )


class EdgeSerializer(serializers.Serializer[Edge]):
    start = serializers.CharField()
    relation = serializers.CharField()
    end = serializers.CharField()
    weight = serializers.FloatField()
    text = serializers.CharField()
    origin = serializers.SerializerMethodField()
    credit = serializers.SerializerMethodField()

    def get_origin(self, edge: Edge) -> str:
        return SOURCES[edge.source].name

    def get_credit(self, edge: Edge) -> str:
        return SOURCES[edge.source].credit


class ProjectEdgeSerializer(serializers.ModelSerializer[ProjectEdge]):
    class Meta:
        model = ProjectEdge
        fields = ["id", "start", "relation", "end", "muted", "created"]
        extra_kwargs = {"muted": {"help_text": "Ignore this edge in the imported sources, instead of adding it."}}


class EdgeTableSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="CSV, TSV or XLSX with three columns: start, relation, end.")


class EdgesChangedSerializer(serializers.Serializer[Any]):
    changed = serializers.IntegerField()


class KnowledgeImportSerializer(serializers.Serializer[Any]):
    source = serializers.ChoiceField(list(READERS), default=CONCEPTNET)  # type: ignore[assignment]
    path = serializers.CharField(max_length=1000, default="", allow_blank=True, help_text="A full path on the server.")
    download = serializers.BooleanField(default=False, help_text="Fetch ConceptNet's official dump instead.")
