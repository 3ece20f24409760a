import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('projects', '0002_gold_that_stands'),
        ('review', '0001_initial'),
        ('suggestions', '0002_versions'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='GoldDraft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chunks1', models.JSONField()),
                ('chunks2', models.JSONField()),
                ('links', models.JSONField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('base', models.CharField(max_length=50)),
                ('decided', models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Sighting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
            ],
        ),
        migrations.RemoveIndex(
            model_name='sharedlink',
            name='shared_link_cases',
        ),
        migrations.AddField(
            model_name='annotation',
            name='as_suggested',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='annotation',
            name='condition',
            field=models.CharField(choices=[('blind', 'Blind'), ('model_chunks', "Blind links on the model's chunks"), ('assisted', 'Assisted')], default='blind', max_length=12),
        ),
        migrations.AddField(
            model_name='annotation',
            name='independent',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='review.revision'),
        ),
        migrations.AddField(
            model_name='annotation',
            name='resuggestion',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='suggestions.suggestion'),
        ),
        migrations.AddField(
            model_name='comparison',
            name='chunks',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='comparison',
            name='chunks_shared',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='comparison',
            name='condition',
            field=models.CharField(choices=[('blind', 'Blind'), ('model_chunks', "Blind links on the model's chunks"), ('assisted', 'Assisted')], default='blind', max_length=12),
        ),
        migrations.AddField(
            model_name='gold',
            name='condition',
            field=models.CharField(choices=[('blind', 'Blind'), ('model_chunks', "Blind links on the model's chunks"), ('assisted', 'Assisted')], default='blind', max_length=12),
        ),
        migrations.AddField(
            model_name='sharedlink',
            name='condition',
            field=models.CharField(choices=[('blind', 'Blind'), ('model_chunks', "Blind links on the model's chunks"), ('assisted', 'Assisted')], default='blind', max_length=12),
        ),
        migrations.AddIndex(
            model_name='sharedlink',
            index=models.Index(fields=['project', 'condition', 'types', 'scores', 'pair'], name='shared_link_cases'),
        ),
        migrations.AddField(
            model_name='golddraft',
            name='pair',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='gold_drafts', to='projects.pair'),
        ),
        migrations.AddField(
            model_name='golddraft',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='sighting',
            name='pair',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sightings', to='projects.pair'),
        ),
        migrations.AddField(
            model_name='sighting',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddConstraint(
            model_name='golddraft',
            constraint=models.UniqueConstraint(fields=('pair', 'user'), name='one_gold_draft_per_person'),
        ),
        migrations.AddConstraint(
            model_name='sighting',
            constraint=models.UniqueConstraint(fields=('pair', 'user'), name='one_sighting_per_person'),
        ),
    ]
