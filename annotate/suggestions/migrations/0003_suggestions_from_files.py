from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('suggestions', '0002_versions'),
    ]

    operations = [
        migrations.AlterField(
            model_name='suggestion',
            name='confidence',
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name='version',
            name='method',
            field=models.CharField(max_length=20),
        ),
    ]
