"""Asking for suggestions, from the project's page and through the API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api import validated
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for, signed_in
from annotate.projects.models import Role
from annotate.suggestions.on_demand import request_alignment
from annotate.suggestions.serializers import AlignSerializer
from annotate.suggestions.services import latest_suggestion_job, request_suggestions


@require_POST
def suggest(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    request_suggestions(project=project, afresh=True)
    return redirect(project)


class Suggest(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Write new suggestions for every pair that no one has opened."""
        project = project_for(request, project_id, Role.MANAGER)
        request_suggestions(project=project, afresh=True)
        return Response(JobSerializer(latest_suggestion_job(project)).data, status=202)


class Align(APIView):
    @extend_schema(request=AlignSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Align sentences with the project's live model. The job's `result` has each pair's tokens and links."""
        project = project_for(request, project_id, Role.MANAGER)
        job = request_alignment(project=project, user=signed_in(request), **validated(AlignSerializer, request))
        return Response(JobSerializer(job).data, status=202)
