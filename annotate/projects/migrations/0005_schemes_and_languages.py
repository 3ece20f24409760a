import annotate.projects.models
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('projects', '0004_pairs_fetched_ahead'),
    ]

    operations = [
        migrations.AddField(
            model_name='project',
            name='language1',
            field=models.CharField(choices=annotate.projects.models.language_choices, default='en', max_length=2, verbose_name='language of sentence 1'),
        ),
        migrations.AddField(
            model_name='project',
            name='language2',
            field=models.CharField(choices=annotate.projects.models.language_choices, default='en', max_length=2, verbose_name='language of sentence 2'),
        ),
        migrations.AddField(
            model_name='project',
            name='scheme_text',
            field=models.TextField(blank=True, default='', editable=False),
        ),
        migrations.AlterField(
            model_name='pair',
            name='link_types',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AlterField(
            model_name='project',
            name='aligner',
            field=models.CharField(choices=[('default', 'default'), ('pointer', 'pointer'), ('imatch', 'imatch'), ('multilingual', 'multilingual')], default='default', help_text='The model that suggests links. “default” takes the best for the scheme and the languages.', max_length=20),
        ),
    ]
