"""Projects from before are offered quick learning. Switching it on would change the suggestions of a running study."""

from django.db import migrations, models

STATES = [("on", "On"), ("paused", "Paused"), ("off", "Off")]


class Migration(migrations.Migration):
    dependencies = [("projects", "0010_guidelines_version")]
    operations = [
        migrations.AddField(
            "project", "quick_learning", models.CharField(max_length=6, choices=STATES, default="off", editable=False)
        ),
        migrations.AlterField(
            "project", "quick_learning", models.CharField(max_length=6, choices=STATES, default="on", editable=False)
        ),
        migrations.AddField("project", "quick_seen", models.PositiveBigIntegerField(default=0, editable=False)),
    ]
