from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('projects', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='pair',
            name='excluded',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='pair',
            name='reviewed',
            field=models.PositiveBigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='pair',
            name='revised',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='pair',
            name='wholly_blind',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='project',
            name='wholly_blind',
            field=models.BooleanField(default=False, help_text='Where the file gave no chunks, people then draw the boundaries themselves.', verbose_name="blind pairs also hide the model's chunks"),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(condition=models.Q(('revised', True)), fields=['project', 'position'], name='revised_pairs'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(condition=models.Q(('planned__gt', 0), ('vacant', True)), fields=['project', 'planned'], name='begun_pairs'),
        ),
    ]
