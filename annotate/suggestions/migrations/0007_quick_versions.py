from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("suggestions", "0006_history_of_live_models")]
    operations = [migrations.AddField("version", "quick", models.BooleanField(default=False))]
