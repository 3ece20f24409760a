"""Takes over the tables of versions and promotions from `learning`."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("suggestions", "0001_initial"), ("learning", "0004_rename_version_tables")]
    moved = [
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('method', models.CharField(max_length=10)),
                ('archive', models.FileField(upload_to='')),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('added', models.BooleanField(default=False)),
                ('training_pairs', models.PositiveIntegerField(default=0)),
                ('gate', models.JSONField(null=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('base', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='suggestions.version')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='projects.project')),
            ],
            options={
                'verbose_name': 'model version',
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Promotion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('by_gate', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('rolled_back', models.DateTimeField(null=True)),
                ('rolled_back_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='promotions', to='suggestions.version')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_version_per_number'),
        ),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=moved)]
