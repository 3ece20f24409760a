from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0004_conditions_replace_assisted'),
    ]

    operations = [
        migrations.AddField(
            model_name='annotation',
            name='unseen',
            field=models.BooleanField(default=False),
        ),
    ]
