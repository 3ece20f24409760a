"""Versions and promotions are about to move to `suggestions`, which must not point at a run."""

from django.db import migrations, models


def turn_round(apps, schema_editor):
    runs = apps.get_model("learning", "Retraining").objects
    for version, run in apps.get_model("learning", "Version").objects.values_list("pk", "retraining"):
        runs.filter(pk=run).update(version=version)
    # Permissions and the admin's log follow the models.
    moved = apps.get_model("contenttypes", "ContentType").objects.filter(model__in=["version", "promotion"])
    moved.filter(app_label="learning").update(app_label="suggestions")
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending.


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_nightly_retraining"), ("contenttypes", "0002_remove_content_type_name")]
    operations = [
        migrations.AlterField(
            "version",
            "retraining",
            models.OneToOneField("learning.retraining", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            "retraining", "version", models.OneToOneField("learning.version", models.SET_NULL, null=True, related_name="+")
        ),
        migrations.RunPython(turn_round),
        migrations.RemoveField("version", "retraining"),
    ]
