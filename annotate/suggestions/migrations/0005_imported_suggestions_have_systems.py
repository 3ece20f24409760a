"""Suggestions that came from files get their system. Annotators go on seeing each project's first."""

from django.db import migrations


def make_systems(apps, schema_editor):
    Suggestion, System = apps.get_model("suggestions", "Suggestion"), apps.get_model("suggestions", "System")
    imported = Suggestion.objects.filter(pair__suggested_by="file", on_request=False)
    for project, name in list(imported.values_list("pair__project", "model").distinct()):
        first = not System.objects.filter(project=project).exists()
        system = System.objects.create(project_id=project, name=name, shown=first)
        imported.filter(pair__project=project, model=name).update(system=system)
    apps.get_model("projects", "Pair").objects.filter(suggestions__system__shown=False).update(suggested_by="")


class Migration(migrations.Migration):
    dependencies = [("suggestions", "0004_systems")]
    operations = [migrations.RunPython(make_systems, migrations.RunPython.noop)]
