import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0004_pairs_fetched_ahead'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Reach',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='projects.project')),
                ('stamp', models.CharField(max_length=200)),
                ('pairs', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Dismissal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.CharField(max_length=200)),
                ('relation', models.CharField(choices=[('Synonym', 'means the same as'), ('Antonym', 'is the opposite of'), ('FormOf', 'is a form of'), ('IsA', 'is a kind of'), ('PartOf', 'is part of'), ('SimilarTo', 'is similar to'), ('DistinctFrom', 'is distinct from'), ('DerivedFrom', 'is derived from'), ('RelatedTo', 'is related to')], max_length=20)),
                ('end', models.CharField(max_length=200)),
                ('muted', models.BooleanField(default=False)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='dismissals', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'start', 'relation', 'end', 'muted'), name='dismissed_once')],
            },
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.CharField(max_length=200)),
                ('relation', models.CharField(choices=[('Synonym', 'means the same as'), ('Antonym', 'is the opposite of'), ('FormOf', 'is a form of'), ('IsA', 'is a kind of'), ('PartOf', 'is part of'), ('SimilarTo', 'is similar to'), ('DistinctFrom', 'is distinct from'), ('DerivedFrom', 'is derived from'), ('RelatedTo', 'is related to')], max_length=20)),
                ('end', models.CharField(max_length=200)),
                ('muted', models.BooleanField(default=False)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='projects.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'user', 'start', 'relation', 'end', 'muted'), name='proposed_once')],
            },
        ),
    ]
