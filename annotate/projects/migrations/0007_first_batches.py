"""The pairs that a project has become its first batch, and get the digests by which an import knows them."""

from django.db import migrations
from django.db.models import F

from annotate.projects.duplicates import digest

AT_ONCE = 2000


def make_batches(apps, schema_editor):
    Project, Pair = apps.get_model("projects", "Project"), apps.get_model("projects", "Pair")
    Project.objects.update(last_position=F("size"))
    for project in Project.objects.filter(pk__in=Pair.objects.values("project")):
        batch = project.batches.create(
            number=1, name="Earlier imports", created=project.created, counts={"added": project.size}
        )
        Pair.objects.filter(project=project).update(batch=batch)
    last = 0
    while rows := list(Pair.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "text1", "text2")[:AT_ONCE]):
        with schema_editor.connection.cursor() as cursor:
            digests = [(digest(text1, text2), pk) for pk, text1, text2 in rows]
            cursor.executemany("UPDATE projects_pair SET digest = %s WHERE id = %s", digests)
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("projects", "0006_batches")]
    operations = [migrations.RunPython(make_batches, migrations.RunPython.noop)]
