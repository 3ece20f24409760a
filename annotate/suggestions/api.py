"""Asking for suggestions in the API."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.suggestions.suggestions import latest_suggestion_job, request_suggestions


class Suggest(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Write new suggestions for every pair that no one has opened."""
        project = project_for(request, project_id, Role.MANAGER)
        request_suggestions(project=project, afresh=True)
        return Response(JobSerializer(latest_suggestion_job(project)).data, status=202)
