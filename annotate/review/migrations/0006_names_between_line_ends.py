from django.db import migrations
from django.db.models import TextField, Value
from django.db.models.functions import Concat, Replace


def separate(apps, schema_editor):
    """Types were parted by spaces, which a label's name may hold."""
    end = Value("\n")
    for model, field in (("projects.Pair", "link_types"), ("review.SharedLink", "types")):
        parted = Concat(end, Replace(field, Value(" "), end, output_field=TextField()), end, output_field=TextField())
        # Rows that 0003 has just worked out again are in this form already.
        rows = apps.get_model(model).objects.exclude(**{field: ""}).exclude(**{f"{field}__startswith": "\n"})
        rows.update(**{field: parted})


class Migration(migrations.Migration):
    dependencies = [("review", "0005_unseen_annotations"), ("projects", "0005_schemes_and_languages")]
    operations = [migrations.RunPython(separate)]
