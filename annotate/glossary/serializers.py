"""What the knowledge pages and their API routes accept and give."""

from typing import Any

from rest_framework import serializers

from annotate.glossary.models import Dismissal, Proposal
from annotate.glossary.proposals import Proposed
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
    text = serializers.CharField(source="edge.text", read_only=True)

    class Meta:
        model = ProjectEdge
        fields = ["id", "start", "relation", "end", "muted", "text", "created"]
        extra_kwargs = {"muted": {"help_text": "Ignore this edge in the imported sources, instead of adding it."}}


class ListedEdgeSerializer(ProjectEdgeSerializer):
    pairs = serializers.SerializerMethodField(
        help_text="How many it touches. Null for a mute, and while it is counted."
    )

    class Meta(ProjectEdgeSerializer.Meta):
        fields = [*ProjectEdgeSerializer.Meta.fields, "pairs"]

    def get_pairs(self, edge: ProjectEdge) -> int | None:
        reach: dict[int, int] | None = self.context["reach"]
        return None if reach is None or edge.muted else reach.get(edge.pk, 0)


class ProposalSerializer(serializers.ModelSerializer[Proposal]):
    text = serializers.CharField(source="edge.text", read_only=True)

    class Meta:
        model = Proposal
        fields = ["id", "start", "relation", "end", "muted", "text"]


class DismissalSerializer(serializers.ModelSerializer[Dismissal]):
    dismissed = serializers.BooleanField(help_text="False takes a dismissal back.")

    class Meta:
        model = Dismissal
        fields = ["start", "relation", "end", "muted", "dismissed"]


class ProposedSerializer(serializers.Serializer[Proposed]):
    start = serializers.CharField(source="edge.start")
    relation = serializers.CharField(source="edge.relation")
    end = serializers.CharField(source="edge.end")
    muted = serializers.BooleanField()
    people = serializers.ListField(child=serializers.CharField(), help_text="Who proposed it.")
    corrections = serializers.IntegerField(help_text="The gold pairs in which it would have spared a correction.")
    dismissed = serializers.BooleanField()


class LinkWordsSerializer(serializers.Serializer[Any]):
    words1 = serializers.CharField(max_length=5000, help_text="The link's tokens in sentence 1, with spaces between.")
    words2 = serializers.CharField(max_length=5000)
    type = serializers.CharField(max_length=200, allow_blank=True, help_text="Its label.")


class ImpliedEdgeSerializer(serializers.Serializer[Edge]):
    start = serializers.CharField()
    relation = serializers.CharField()
    end = serializers.CharField()


class EdgeTableSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="CSV, TSV or XLSX with three columns: start, relation, end.")


class EdgesChangedSerializer(serializers.Serializer[Any]):
    changed = serializers.IntegerField()


class KnowledgeImportSerializer(serializers.Serializer[Any]):
    source = serializers.ChoiceField(list(READERS), default=CONCEPTNET)  # type: ignore[assignment]
    path = serializers.CharField(max_length=1000, default="", allow_blank=True, help_text="A full path on the server.")
    download = serializers.BooleanField(default=False, help_text="Fetch ConceptNet's official dump instead.")
