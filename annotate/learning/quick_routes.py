"""Quick learning's switch, on the Models page and in the API."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.errors import Refused
from annotate.jobs.serializers import JobSerializer
from annotate.learning import quick
from annotate.projects.access import project_for
from annotate.projects.models import QuickLearning, Role


@require_POST
def switch(request: HttpRequest, project_id: int) -> HttpResponse:
    project, wanted = project_for(request, project_id, Role.MANAGER), request.POST.get("state")
    if wanted not in (QuickLearning.ON, QuickLearning.OFF):
        raise Refused("Quick learning can be switched on or off.")
    quick.switch(project=project, on=wanted == QuickLearning.ON)
    messages.success(request, f"Quick learning is {wanted}.")
    return redirect("models", project_id)


class QuickLearningSerializer(s.Serializer[Any]):
    state = s.CharField(help_text="“on”, “off”, or “paused” after a manager's Promote or Roll back.")
    possible = s.BooleanField(help_text="False for the aligners that learn only by full retraining.")
    awaited = s.IntegerField(help_text="How many more gold pairs start the next round.")
    job = JobSerializer(allow_null=True, help_text="The latest round, for a day after its end.")


class QuickSwitchSerializer(s.Serializer[Any]):
    on = s.BooleanField()


class Quick(APIView):
    @extend_schema(responses=QuickLearningSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Whether the project learns as gold arrives, and how its latest round went."""
        project = project_for(request, project_id, Role.MANAGER)
        return Response(QuickLearningSerializer(quick.standing_of(project)._asdict()).data)

    @extend_schema(request=QuickSwitchSerializer, responses=QuickLearningSerializer)
    def put(self, request: Request, project_id: int) -> Response:
        """Switch quick learning on or off. On also resumes it, and starts a round if there are 30 gold pairs."""
        project, asked = project_for(request, project_id, Role.MANAGER), QuickSwitchSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        quick.switch(project=project, on=asked.validated_data["on"])
        return Response(QuickLearningSerializer(quick.standing_of(project)._asdict()).data)
