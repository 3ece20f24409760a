from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("learning", "0003_runs_name_their_version")]
    operations = [
        migrations.AlterModelTable("version", "suggestions_version"),
        migrations.AlterModelTable("promotion", "suggestions_promotion"),
    ]
