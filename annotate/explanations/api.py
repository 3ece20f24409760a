"""Explaining a pair in the API."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import validated
from annotate.explanations import explanations, views
from annotate.explanations.access import explaining_project, own_explanation, readable_explanation
from annotate.explanations.serializers import ExplanationJobSerializer
from annotate.suggestions.serializers import TextsSerializer


class Explain(APIView):
    @extend_schema(request=TextsSerializer, responses={200: ExplanationJobSerializer, 202: ExplanationJobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Explain two sentences with the project's live model. A 202 means that the job has not ended yet."""
        project = explaining_project(request, project_id)
        texts = validated(TextsSerializer, request)
        job = explanations.request_explanation(project=project, user=signed_in(request), **texts)
        return Response(ExplanationJobSerializer(job).data, status=202 if job.unfinished else 200)


class Explanation(APIView):
    @extend_schema(responses=ExplanationJobSerializer)
    def get(self, request: Request, project_id: int, explanation_id: int) -> Response:
        """One of your explanations, by its job's id. It is kept for a day."""
        job = readable_explanation(request, explaining_project(request, project_id), explanation_id)
        return Response(ExplanationJobSerializer(job).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, explanation_id: int) -> Response:
        """Remove it with its sentences, whether or not it is done."""
        job = own_explanation(request, explaining_project(request, project_id), explanation_id)
        explanations.remove_explanation(job=job)
        return Response(status=204)


class Drawing(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        """A client may accept only SVG. Errors are JSON all the same."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "image/svg+xml"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, explanation_id: int) -> HttpResponse:
        """Its links, drawn as an SVG file."""
        return views.download(request, project_id, explanation_id)
