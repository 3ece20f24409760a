from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("review", "0003_independent_work")]

    operations = [
        migrations.RemoveField(model_name="comparison", name="assisted"),
        migrations.RemoveField(model_name="gold", name="assisted"),
        migrations.RemoveField(model_name="sharedlink", name="assisted"),
    ]
