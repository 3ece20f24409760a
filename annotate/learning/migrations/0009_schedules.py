"""Periodic tasks with free-form arguments become schedules. One that could never have run is switched off, and says why."""

import json

import django.core.validators
from django.db import migrations, models

TASK = "annotate.learning.tasks.retrain_on_schedule"


def arguments(min_new_gold=50, project=""):
    return min(max(int(min_new_gold), 1), 2**31 - 1), project


def convert(apps, schema_editor):
    tasks = apps.get_model("django_celery_beat.PeriodicTask").objects
    intervals = apps.get_model("django_celery_beat.IntervalSchedule").objects
    projects = dict(apps.get_model("projects.Project").objects.values_list("name", "pk"))
    tasks.filter(task="celery.backend_cleanup").delete()  # No results are stored, so it cleaned nothing.
    for task in tasks.select_related("clocked"):
        schedule, fault = apps.get_model("learning.Schedule")(periodictask_ptr_id=task.pk), ""
        try:
            schedule.min_new_gold, name = arguments(*json.loads(task.args or "[]"), **json.loads(task.kwargs or "{}"))
        except (ValueError, TypeError, OverflowError):
            fault = f"its arguments were {task.args} {task.kwargs}"
        else:
            schedule.project_id = projects.get(str(name)) if name else None
            if name and not schedule.project_id:
                fault = f"it named the project “{name}”, and there is none of that name"
        if task.task != TASK:
            fault = f"its task was “{task.task}”, with {task.args} {task.kwargs}"
        if task.solar_id:
            fault = "it followed the sun"
        changed = {"task": "", "args": "[]", "kwargs": "{}", "solar": None, "clocked": None}
        if task.clocked:
            daily = intervals.filter(every=1, period="days").first() or intervals.create(every=1, period="days")
            changed |= {"interval": daily, "start_time": task.clocked.clocked_time}
        if task.one_off and task.total_run_count:
            changed["enabled"] = False
        if fault:
            changed["enabled"] = False
            schedule.failure = f"It could not run, since {fault}. Check its project and times, and enable it again."
        tasks.filter(pk=task.pk).update(**changed)
        schedule.save_base(raw=True, force_insert=True)  # The row of its parent is there.
    schema_editor.connection.check_constraints()  # PostgreSQL indexes no table that has checks pending.


class Migration(migrations.Migration):
    dependencies = [
        ("django_celery_beat", "0019_alter_periodictasks_options"),
        ("learning", "0008_findings_by_link"),
        ("projects", "0010_guidelines_version"),
    ]
    operations = [
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "periodictask_ptr",
                    models.OneToOneField(
                        "django_celery_beat.periodictask",
                        models.CASCADE,
                        auto_created=True,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "min_new_gold",
                    models.PositiveIntegerField(
                        "new gold pairs",
                        default=50,
                        help_text="A project is retrained if at least so many are new or changed since its last finished run.",
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                ("outcome", models.TextField(blank=True, editable=False)),
                ("failure", models.TextField(blank=True, editable=False)),
                (
                    "project",
                    models.ForeignKey("projects.project", models.CASCADE, blank=True, null=True, related_name="+"),
                ),
                ("runs", models.ManyToManyField("learning.retraining", editable=False, related_name="+")),
            ],
            bases=("django_celery_beat.periodictask",),
        ),
        migrations.RunPython(convert),
    ]
