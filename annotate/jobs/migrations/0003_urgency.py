from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('jobs', '0002_moved_handlers'),
    ]

    operations = [
        migrations.AddField(
            model_name='job',
            name='urgency',
            field=models.PositiveSmallIntegerField(choices=[(0, 'Ordinary'), (1, 'Asked For'), (2, 'Annotator Waits')], default=0),
        ),
    ]
