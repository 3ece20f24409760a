"""The pairs that a project has become its first batch, and get the digests by which an import knows them."""

from django.db import migrations
from django.db.models import F

from annotate.projects.duplicates import digest

AT_ONCE = 2000


def make_batches(apps, schema_editor):
    Project, Pair = apps.get_model("projects", "Project"), apps.get_model("projects", "Pair")
    Project.objects.update(last_position=F("size"))
    for project in Project.objects.filter(pk__in=Pair.objects.values("project")):
        pairs = Pair.objects.filter(project=project)
        columns = {name: None for row in pairs.values_list("metadata", flat=True).iterator() for name in row}
        known = {"created": project.created, "counts": {"added": project.size}, "columns": [*columns][:500]}
        pairs.update(batch=project.batches.create(number=1, name="Earlier imports", **known))
        # What an interrupted import has left is cleared by the next one.
        if (staged := pairs.filter(position__gt=project.size)).exists():
            staged.update(batch=project.batches.create(number=2, name="Interrupted import", stage="importing"))
    last = 0
    while rows := list(Pair.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "text1", "text2")[:AT_ONCE]):
        with schema_editor.connection.cursor() as cursor:
            digests = [(digest(text1, text2), pk) for pk, text1, text2 in rows]
            cursor.executemany("UPDATE projects_pair SET digest = %s WHERE id = %s", digests)
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("projects", "0006_batches")]
    operations = [migrations.RunPython(make_batches, migrations.RunPython.noop)]
