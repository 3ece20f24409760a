from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("learning", "0004_rename_version_tables"), ("suggestions", "0002_versions")]
    moved = [
        migrations.AlterField(
            "retraining",
            "version",
            models.OneToOneField("suggestions.version", models.SET_NULL, null=True, related_name="retraining"),
        ),
        migrations.DeleteModel("Promotion"),
        migrations.DeleteModel("Version"),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=moved)]
