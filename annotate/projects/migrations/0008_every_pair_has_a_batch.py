import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("projects", "0007_first_batches")]
    operations = [
        migrations.AlterField(
            model_name="pair",
            name="batch",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name="pairs", to="projects.batch"
            ),
        ),
    ]
