"""Suggestions from release 0.1 ignore a project's own edges, so the pairs that no one has opened get new ones."""

from django.db import migrations
from django.db.models import F


def suggest_again(apps, schema_editor):
    Project, Job = apps.get_model("projects.Project"), apps.get_model("jobs.Job")
    for project in Project.objects.filter(edges__muted=False).distinct():
        Project.objects.filter(pk=project.pk).update(suggestion_round=F("suggestion_round") + 1)
        key = f"suggest:{project.pk}"
        if not Job.objects.filter(key=key, state__in=["queued", "running"]).exists():
            handler = "annotate.suggestions.suggestions.write_suggestions"
            Job.objects.create(handler=handler, title="Suggest links", queue="suggestions", project=project, key=key)


class Migration(migrations.Migration):
    dependencies = [("glossary", "0001_initial"), ("graph", "0002_mutes_beside_edges"), ("jobs", "0003_urgency")]
    operations = [migrations.RunPython(suggest_again)]
