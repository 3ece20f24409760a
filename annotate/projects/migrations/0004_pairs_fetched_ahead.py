from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('projects', '0003_reset_links'),
    ]

    operations = [
        migrations.AddField(
            model_name='pair',
            name='ahead',
            field=models.BooleanField(default=False),
        ),
    ]
