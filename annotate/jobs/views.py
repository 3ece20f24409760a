"""Watching and cancelling jobs."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.jobs import services
from annotate.jobs.models import Job
from annotate.jobs.serializers import JobSerializer
from annotate.projects.access import project_for, signed_in
from annotate.projects.models import Role


def job_for(request: HttpRequest, job_id: int) -> Job:
    """An interactive job is its asker's alone; a project's jobs are its managers', and the rest administrators'."""
    job = get_object_or_404(Job, pk=job_id)
    user = signed_in(request)
    if job.project_id is None:
        allowed = user.is_superuser
    else:
        project_for(request, job.project_id, Role.ANNOTATOR if job.interactive else Role.MANAGER)
        allowed = not job.interactive or job.user_id == user.pk
    if not allowed:
        raise Http404("No such job.")
    return job


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    job = job_for(request, job_id)
    services.cancel(job=job)
    return redirect(job.project or "admin:jobs_job_changelist")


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
        services.cancel(job=job)
        return Response(JobSerializer(job).data)
