"""Watching and cancelling jobs in the API."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.jobs import jobs
from annotate.jobs.access import job_for
from annotate.jobs.models import Job
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for
from annotate.projects.models import Role


class Jobs(ListAPIView[Job]):
    """A project's jobs, newest first."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return project_for(self.request, self.kwargs["project_id"], Role.MANAGER).jobs.filter(interactive=False)


class Detail(APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """A job's state, progress and result."""
        return Response(JobSerializer(job_for(request, job_id)).data)


class Cancel(APIView):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        """Call a job off."""
        job = job_for(request, job_id)
        jobs.cancel(job=job, user=signed_in(request))
        return Response(JobSerializer(job).data)
