from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('graph', '0001_initial'),
        ('projects', '0004_pairs_fetched_ahead'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='projectedge',
            name='one_say_per_edge',
        ),
        migrations.AddConstraint(
            model_name='projectedge',
            constraint=models.UniqueConstraint(fields=('project', 'start', 'relation', 'end', 'muted'), name='one_say_per_edge'),
        ),
    ]
