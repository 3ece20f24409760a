import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chunks1', models.JSONField()),
                ('chunks2', models.JSONField()),
                ('links', models.JSONField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('model', models.CharField(max_length=80)),
                ('confidence', models.FloatField()),
                ('on_request', models.BooleanField(default=False)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='projects.pair')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
