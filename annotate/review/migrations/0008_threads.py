import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('projects', '0008_every_pair_has_a_batch'),
        ('review', '0007_gold_by_majority'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Thread',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('asked', models.BooleanField(default=False)),
                ('unread', models.BooleanField(default=False)),
                ('returned', models.DateTimeField(null=True)),
                ('had_flag', models.BooleanField(default=False)),
                ('updated', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name='comment',
            name='occasion',
            field=models.CharField(choices=[('comment', 'Comment'), ('skip', 'Skip'), ('sent_back', 'Sent Back')], default='comment', max_length=10),
        ),
        migrations.AddField(
            model_name='revision',
            name='guidelines',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name='sighting',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddConstraint(
            model_name='sighting',
            constraint=models.UniqueConstraint(condition=models.Q(('user', None)), fields=('pair',), name='one_sighting_by_everyone'),
        ),
        migrations.AddField(
            model_name='thread',
            name='annotation',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='thread', to='review.annotation'),
        ),
        migrations.AddField(
            model_name='thread',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project'),
        ),
        migrations.AddField(
            model_name='thread',
            name='resolved_by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
    ]
