"""The schedule that a new installation starts with. Administrators edit it from then on."""

from django.db import migrations

NAME = "Retrain projects that have new gold"


def add_schedule(apps, schema_editor):
    nightly = apps.get_model("django_celery_beat", "CrontabSchedule").objects.create(minute="0", hour="3")
    apps.get_model("django_celery_beat", "PeriodicTask").objects.get_or_create(
        name=NAME,
        defaults={
            "task": "annotate.learning.tasks.retrain_on_schedule",
            "crontab": nightly,
            "kwargs": '{"min_new_gold": 50}',
            "queue": "training",
            "description": (
                "Starts a run for each project with at least min_new_gold new gold pairs (under Arguments). "
                'Add "project": "NAME" there for a schedule that covers one project.'
            ),
        },
    )


def remove_schedule(apps, schema_editor):
    apps.get_model("django_celery_beat", "PeriodicTask").objects.filter(name=NAME).delete()


class Migration(migrations.Migration):
    dependencies = [("learning", "0001_initial"), ("django_celery_beat", "0019_alter_periodictasks_options")]
    operations = [migrations.RunPython(add_schedule, remove_schedule)]
