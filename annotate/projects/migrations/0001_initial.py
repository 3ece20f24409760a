import annotate.projects.models
import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80, unique=True, validators=[django.core.validators.RegexValidator('\\A\\w([\\w .,()+-]*[\\w)])?\\Z', "A project's name also names its exported files. Use letters, digits, spaces and . , ( ) + - _, and begin and end with a letter or digit.")])),
                ('aligner', models.CharField(choices=[('default', 'default'), ('pointer', 'pointer'), ('imatch', 'imatch')], default='default', help_text='The model that suggests links. “default” is the most accurate. The others are published systems.', max_length=10)),
                ('blind_percent', models.PositiveSmallIntegerField(default=10, help_text='Served without suggestions, to measure how far suggestions sway people.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='blind pairs (%)')),
                ('overlap_percent', models.PositiveSmallIntegerField(default=0, help_text='Pairs that go to several people. Agreement is measured on these alone.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='overlap (%)')),
                ('overlap_people', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(10)], verbose_name='people on an overlap pair')),
                ('queue_order', models.CharField(choices=[('file', 'File order'), ('random', 'Random'), ('least_confident', 'Least confident first')], default='file', max_length=20)),
                ('lease_minutes', models.PositiveSmallIntegerField(default=60, help_text='How long an unfinished pair waits for its annotator after their last edit.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10080)], verbose_name='lease (minutes)')),
                ('guidelines', models.TextField(blank=True, help_text='Shown in the editor in place of the standard text, which is used while this is empty.', max_length=50000)),
                ('size', models.PositiveIntegerField(default=0, editable=False)),
                ('suggestion_round', models.PositiveIntegerField(default=0, editable=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('annotator', 'Annotator'), ('adjudicator', 'Adjudicator'), ('manager', 'Manager')], default='annotator', max_length=12)),
                ('practice_pairs', models.PositiveSmallIntegerField(default=0, help_text='Gold pairs to practise on, with feedback. They come first once the project has gold.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('expires', models.DateTimeField()),
                ('invited_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Pair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(null=True)),
                ('key', models.CharField(max_length=200)),
                ('text1', models.TextField()),
                ('text2', models.TextField()),
                ('tokens1', models.JSONField()),
                ('tokens2', models.JSONField()),
                ('chunks1', models.JSONField(null=True)),
                ('chunks2', models.JSONField(null=True)),
                ('metadata', models.JSONField(default=dict)),
                ('draw', models.FloatField(default=annotate.projects.models.draw)),
                ('planned', models.PositiveSmallIntegerField(default=0)),
                ('blind', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('open', 'Open'), ('disputed', 'Disputed'), ('gold', 'Gold'), ('excluded', 'Excluded'), ('replaced', 'Replaced')], default='open', max_length=10)),
                ('vacant', models.BooleanField(default=True)),
                ('flagged', models.BooleanField(default=False)),
                ('link_types', models.CharField(blank=True, default='', max_length=60)),
                ('suggested_by', models.CharField(blank=True, default='', max_length=100)),
                ('confidence', models.FloatField(null=True)),
                ('replaces', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='replaced_by', to='projects.pair')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project')),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'state', 'position'], name='pairs_by_state'), models.Index(condition=models.Q(('suggested_by', ''), ('vacant', True)), fields=['project'], name='unsuggested_pairs'), models.Index(condition=models.Q(('flagged', True)), fields=['project', 'position'], name='flagged_pairs'), models.Index(condition=models.Q(('vacant', True)), fields=['project', 'position'], name='queue_in_file_order'), models.Index(condition=models.Q(('vacant', True)), fields=['project', 'draw'], name='queue_in_random_order'), models.Index(condition=models.Q(('vacant', True)), fields=['project', 'confidence'], name='queue_by_confidence')],
                'constraints': [models.UniqueConstraint(fields=('project', 'position'), name='one_pair_per_position'), models.UniqueConstraint(condition=models.Q(('position__isnull', False)), fields=('project', 'key'), name='one_pair_per_key')],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('annotator', 'Annotator'), ('adjudicator', 'Adjudicator'), ('manager', 'Manager')], default='annotator', max_length=12)),
                ('practice_pairs', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_role_per_project')],
            },
        ),
    ]
