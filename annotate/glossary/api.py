"""The knowledge graph in the API."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import administrator, signed_in
from annotate.api import parameters, validated
from annotate.errors import Refused
from annotate.glossary import edges, imports, proposals, serializers, tables
from annotate.glossary.access import edge_for, own_proposal
from annotate.glossary.corrections import implied_edge, semeval_type
from annotate.glossary.models import Proposal
from annotate.glossary.reach import reach
from annotate.graph import store
from annotate.graph.models import ProjectEdge
from annotate.graph.store import status
from annotate.jobs.models import Job
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Role
from knowledge.store import StoreUnavailable


class Knowledge(APIView):
    @extend_schema(responses=serializers.KnowledgeSerializer)
    def get(self, request: Request) -> Response:
        """The store in use, and its edges counted by source and relation."""
        return Response(serializers.KnowledgeSerializer(status()).data)


class Imports(ListAPIView[Job]):
    """Imports into the knowledge graph, newest first."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        administrator(self.request)
        return imports.import_jobs()

    @extend_schema(request=serializers.KnowledgeImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start a job that replaces one source's edges."""
        user = administrator(request)
        job = imports.request_import(user=user, **validated(serializers.KnowledgeImportSerializer, request))
        return Response(JobSerializer(job).data, status=202)


class LookUp(GenericAPIView[ProjectEdge]):
    queryset = ProjectEdge.objects.none()

    @extend_schema(
        parameters=[serializers.LookUpSerializer],
        responses={200: serializers.EdgeSerializer(many=True), 503: OpenApiResponse(description="The store is down.")},
    )
    def get(self, request: Request, project_id: int) -> Response:
        """A term's edges as this project sees them, the most telling first."""
        project = project_for(request, project_id)
        query = serializers.LookUpSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        try:
            edges = store.look_up(project=project, **query.validated_data)
        except StoreUnavailable as error:
            return Response({"detail": str(error)}, status=503)
        page = self.paginate_queryset(edges) or ()
        return self.get_paginated_response([serializers.EdgeSerializer(edge).data for edge in page])


class Edges(ListAPIView[ProjectEdge]):
    """A project's own edges and mutes, newest first."""

    queryset = ProjectEdge.objects.none()
    serializer_class = serializers.ListedEdgeSerializer

    def list(self, request: Request, project_id: int) -> Response:
        project = project_for(request, project_id)
        page = self.paginate_queryset(project.edges.all())
        return self.get_paginated_response(
            self.serializer_class(page, many=True, context={"reach": reach(project)}).data
        )

    @extend_schema(request=serializers.ProjectEdgeSerializer, responses={201: serializers.ProjectEdgeSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add an edge to this project's graph, or mute an imported one."""
        project = project_for(request, project_id, Role.MANAGER)
        body = validated(serializers.ProjectEdgeSerializer, request)
        edge = edges.set_edge(project=project, user=signed_in(request), **body)
        return Response(serializers.ProjectEdgeSerializer(edge).data, status=201)

    @extend_schema(operation_id="projects_edges_clear", responses={200: serializers.EdgesChangedSerializer})
    def delete(self, request: Request, project_id: int) -> Response:
        """Remove all of the project's own edges. Its mutes stay."""
        return Response({"changed": edges.remove_own_edges(project=project_for(request, project_id, Role.MANAGER))})


class EdgeTable(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=serializers.EdgeTableSerializer, responses=serializers.EdgesChangedSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Add a table of edges: all of its rows or, if any is wrong, none."""
        project = project_for(request, project_id, Role.MANAGER)
        body = validated(serializers.EdgeTableSerializer, request)
        return Response({"changed": tables.add_table(project=project, user=signed_in(request), **body)})


class RemoveEdge(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, edge_id: int) -> Response:
        """Remove an own edge, or undo a mute."""
        edges.remove_edge(edge=edge_for(request, project_id, edge_id))
        return Response(status=204)


class ImpliedEdge(APIView):
    @extend_schema(parameters=[serializers.LinkWordsSerializer], responses=serializers.ImpliedEdgeSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The edge that would give a link its label or, where none would, a Synonym. Nothing is stored."""
        scheme = project_for(request, project_id).scheme
        link = parameters(serializers.LinkWordsSerializer, request.GET)
        if (label := scheme.current(link["type"])) and label not in scheme.offered:
            raise Refused(f"“type”: Choose from {', '.join(scheme.offered)}.")
        edge = implied_edge(link["words1"].split(), link["words2"].split(), semeval_type(label, scheme) or "EQUI")
        return Response(serializers.ImpliedEdgeSerializer(edge).data)


class Proposals(ListAPIView[Proposal]):
    """The edges that you have proposed, newest first."""

    queryset = Proposal.objects.none()
    serializer_class = serializers.ProposalSerializer

    def get_queryset(self) -> QuerySet[Proposal]:
        return project_for(self.request, self.kwargs["project_id"]).proposals.filter(user=signed_in(self.request))

    @extend_schema(responses={201: serializers.ProposalSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Propose to the managers that an edge be added or muted."""
        project = project_for(request, project_id)
        body = validated(serializers.ProposalSerializer, request)
        proposal = proposals.propose(project=project, user=signed_in(request), **body)
        return Response(serializers.ProposalSerializer(proposal).data, status=201)


class WithdrawProposal(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, proposal_id: int) -> Response:
        """Withdraw a proposal of yours."""
        own_proposal(request, project_id, proposal_id).delete()
        return Response(status=204)


class ProposedEdges(GenericAPIView[Proposal]):
    queryset = Proposal.objects.none()

    @extend_schema(responses=serializers.ProposedSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """What people and their recurring corrections propose. To accept one, add it to the project's edges."""
        page = self.paginate_queryset(proposals.proposed_edges(project_for(request, project_id, Role.MANAGER))) or ()
        return self.get_paginated_response([serializers.ProposedSerializer(each).data for each in page])

    @extend_schema(request=serializers.DismissalSerializer, responses={204: None})
    def put(self, request: Request, project_id: int) -> Response:
        """Dismiss a proposed edge, or take that back."""
        project = project_for(request, project_id, Role.MANAGER)
        proposals.set_dismissed(project=project, **validated(serializers.DismissalSerializer, request))
        return Response(status=204)
