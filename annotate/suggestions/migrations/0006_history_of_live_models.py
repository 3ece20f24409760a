"""Promotions become a history: each roll back gets a row, and so does each shipped model that was live."""

import django.utils.timezone
from django.db import migrations, models

CAUSES = [
    ("start", "The project began with it"),
    ("gate", "Promoted by the gate"),
    ("manager", "Promoted"),
    ("added", "Added as a folder"),
    ("settings", "Chosen in the settings"),
    ("roll_back", "Restored in a roll back"),
    ("unrecorded", "Live by then, through a change that was not recorded"),
]


def retell(apps, schema_editor):
    promotions = apps.get_model("suggestions.Promotion")
    for project in apps.get_model("projects.Project").objects.all():
        old = promotions.objects.filter(version__project=project)
        if rows := list(old.select_related("version").order_by("pk")):
            history = replayed(promotions, project, rows)
            old.delete()
            for row in history:
                row.save()
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending.


def replayed(promotions, project, rows):
    """Roll back used to undo every promotion of its version, and to stay with that version's aligner."""
    history = []

    def add(method, version, cause, created, user=None):
        model = {"method": method, "version": version, "number": version and version.number}
        history.append(promotions(project=project, cause=cause, created=created, user_id=user, **model))

    def live(method):
        standing = (row.version for row in reversed(history) if row.method == method and not row.rolled_back)
        return next(filter(None, standing), None)

    first = rows[0].version
    add((first.gate or {}).get("against", first.method).partition("-v")[0], None, "start", project.created)
    undoings = {(row.rolled_back, row.version_id): row for row in rows if row.rolled_back}
    events = [(row.created, False, row) for row in rows] + [(row.rolled_back, True, row) for row in undoings.values()]
    for when, undoing, row in sorted(events, key=lambda event: event[:2]):
        version = row.version
        if undoing:
            for each in history:
                if each.version == version and not each.rolled_back:
                    each.rolled_back = when
            add(version.method, live(version.method), "roll_back", when, row.rolled_back_by_id)
        else:
            cause = "gate" if row.by_gate else "added" if version.added and not row.user_id else "manager"
            add(version.method, version, cause, when, row.user_id)
    if history[-1].method != project.aligner:
        add(project.aligner, live(project.aligner), "unrecorded", django.utils.timezone.now())
    return history


def project_field(**options):
    return models.ForeignKey("projects.project", models.CASCADE, related_name="promotions", **options)


class Migration(migrations.Migration):
    dependencies = [
        ("suggestions", "0005_imported_suggestions_have_systems"),
        ("learning", "0005_versions_are_in_suggestions"),
    ]
    operations = [
        migrations.AddField("promotion", "project", project_field(null=True)),
        migrations.AddField("promotion", "method", models.CharField(max_length=20, default=""), preserve_default=False),
        migrations.AddField("promotion", "number", models.PositiveIntegerField(null=True)),
        migrations.AddField(
            "promotion", "cause", models.CharField(max_length=10, choices=CAUSES, default=""), preserve_default=False
        ),
        migrations.AlterField("promotion", "created", models.DateTimeField(default=django.utils.timezone.now)),
        migrations.AlterField(
            "promotion",
            "version",
            models.ForeignKey("suggestions.version", models.SET_NULL, null=True, related_name="promotions"),
        ),
        migrations.RunPython(retell),
        migrations.AlterField("promotion", "project", project_field()),
        migrations.RemoveField("promotion", "by_gate"),
        migrations.RemoveField("promotion", "rolled_back_by"),
    ]
