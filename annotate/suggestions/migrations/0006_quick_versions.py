from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("suggestions", "0005_imported_suggestions_have_systems")]
    operations = [migrations.AddField("version", "quick", models.BooleanField(default=False))]
