"""Releases and the timesheet in the API."""

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import validated
from annotate.exchange.api import AnyAccept
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.publishing import access
from annotate.publishing import serializers as s
from annotate.publishing.models import Pseudonym, Release
from annotate.publishing.releases import delete_release, releases_of, request_release


class Releases(ListAPIView[Release]):
    """A project's releases, newest first."""

    queryset = Release.objects.none()
    serializer_class = s.ReleaseSerializer

    def get_queryset(self) -> QuerySet[Release]:
        return releases_of(project_for(self.request, self.kwargs["project_id"], Role.MANAGER)).defer("card")

    @extend_schema(request=s.ReleaseOptionsSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Make a release. The finished job's `result` has its id as `release`. 409: one is under way."""
        project = project_for(request, project_id, Role.MANAGER)
        options = validated(s.ReleaseOptionsSerializer, request)
        job = request_release(project=project, user=signed_in(request), **options)
        return Response(JobSerializer(job).data, status=202)


class ReleaseDetail(APIView):
    @extend_schema(responses=s.ReleaseDetailSerializer)
    def get(self, request: Request, release_id: int) -> Response:
        """A release, with its data card."""
        release = access.release_for(request, release_id)
        if release.deleted:
            raise Http404(f"{release} has been deleted.")
        return Response(s.ReleaseDetailSerializer(release).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, release_id: int) -> Response:
        """Delete a release's zip for good. Its number is not used again, and its sentences keep their splits."""
        delete_release(release=access.release_for(request, release_id))
        return Response(status=204)


class Download(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, release_id: int) -> FileResponse:
        """The release's zip, which is the same every time."""
        return access.download_response(request, release_id)


class Pseudonyms(ListAPIView[Pseudonym]):
    """Who is who in the project's releases."""

    queryset = Pseudonym.objects.none()
    serializer_class = s.PseudonymSerializer

    def get_queryset(self) -> QuerySet[Pseudonym]:
        return project_for(self.request, self.kwargs["project_id"], Role.MANAGER).pseudonyms.select_related("user")


class Timesheet(APIView):
    @extend_schema(parameters=[s.PeriodSerializer], responses=s.TimesheetSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Each person's pairs and active time between two dates."""
        return Response(s.TimesheetSerializer(access.timesheet_for(request, project_id)[1]).data)


class TimesheetTable(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[s.PeriodSerializer], responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int) -> HttpResponse:
        """The timesheet as CSV."""
        return access.timesheet_response(request, project_id)
