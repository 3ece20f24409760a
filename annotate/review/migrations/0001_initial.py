import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
        ('suggestions', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('planned', 'Planned'), ('extra', 'Extra'), ('practice', 'Practice')], default='planned', max_length=10)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('submitted', 'Submitted'), ('skipped', 'Skipped'), ('lapsed', 'Lapsed')], default='draft', max_length=10)),
                ('lease_until', models.DateTimeField(null=True)),
                ('flagged', models.BooleanField(default=False)),
                ('differs_from_gold', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('submitted', models.DateTimeField(null=True)),
                ('seconds', models.FloatField(default=0)),
                ('accepted', models.PositiveSmallIntegerField(default=0)),
                ('changed', models.PositiveSmallIntegerField(default=0)),
                ('added', models.PositiveSmallIntegerField(default=0)),
                ('removed', models.PositiveSmallIntegerField(default=0)),
                ('tally', models.JSONField(null=True)),
                ('pair', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='projects.pair')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='projects.project')),
                ('suggestion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='annotations', to='suggestions.suggestion')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='annotations', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(max_length=5000)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('annotation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='review.annotation')),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('assisted', models.BooleanField()),
                ('system_weight', models.FloatField()),
                ('system_ali', models.FloatField()),
                ('system_type', models.FloatField()),
                ('system_score', models.FloatField()),
                ('system_type_score', models.FloatField()),
                ('gold_weight', models.FloatField()),
                ('gold_ali', models.FloatField()),
                ('gold_type', models.FloatField()),
                ('gold_score', models.FloatField()),
                ('gold_type_score', models.FloatField()),
                ('first', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='projects.pair')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project')),
                ('second', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chunks1', models.JSONField()),
                ('chunks2', models.JSONField()),
                ('links', models.JSONField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('number', models.PositiveIntegerField()),
                ('submitted', models.BooleanField()),
                ('seconds', models.FloatField(default=0)),
                ('annotation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='review.annotation')),
            ],
        ),
        migrations.AddField(
            model_name='annotation',
            name='latest',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='review.revision'),
        ),
        migrations.CreateModel(
            name='SharedLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('assisted', models.BooleanField()),
                ('types', models.TextField()),
                ('scores', models.TextField()),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shared_links', to='projects.pair')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Gold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chunks1', models.JSONField()),
                ('chunks2', models.JSONField()),
                ('links', models.JSONField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('current', models.BooleanField(default=True)),
                ('origin', models.CharField(choices=[('sole', 'Sole'), ('agreed', 'Agreed'), ('adjudicated', 'Adjudicated'), ('imported', 'Imported')], max_length=12)),
                ('derived_chunks', models.BooleanField(default=False)),
                ('assisted', models.BooleanField(default=False)),
                ('adjudicator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='golds', to='projects.pair')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('current', True)), fields=('pair',), name='one_gold_per_pair')],
            },
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('annotation', 'number'), name='revisions_never_fork'),
        ),
        migrations.AddIndex(
            model_name='annotation',
            index=models.Index(fields=['project', 'user', 'status'], name='annotations_by_person'),
        ),
        migrations.AddIndex(
            model_name='annotation',
            index=models.Index(condition=models.Q(('status', 'draft')), fields=['project', 'lease_until'], name='leases'),
        ),
        migrations.AddIndex(
            model_name='annotation',
            index=models.Index(condition=models.Q(('kind', 'practice')), fields=['project', 'user'], name='practice_rounds'),
        ),
        migrations.AddConstraint(
            model_name='annotation',
            constraint=models.UniqueConstraint(fields=('pair', 'user'), name='one_annotation_per_person'),
        ),
        migrations.AddIndex(
            model_name='sharedlink',
            index=models.Index(fields=['project', 'assisted', 'types', 'scores', 'pair'], name='shared_link_cases'),
        ),
    ]
