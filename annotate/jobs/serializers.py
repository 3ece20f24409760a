"""Jobs in the API."""

from rest_framework import serializers

from annotate.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    problem = serializers.CharField(allow_blank=True, help_text="Why it failed or is waiting; empty if all is well.")

    class Meta:
        model = Job
        fields = ["id", "title", "project", "state", "done", "total", "message", "problem", "log", "result", "created"]
