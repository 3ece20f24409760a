"""A job names its handler by dotted path, so a handler that moves needs a migration like this one."""

from django.db import migrations

MOVED = {
    "exchange.importing.run_import": "exchange.imports.run_import",
    "graph.importing.run_import": "glossary.imports.run_import",
    "review.resuggesting.resuggest": "review.suggestions.resuggest",
    "suggestions.on_demand.align": "review.suggestions.align",
    "suggestions.writing.write_suggestions": "suggestions.suggestions.write_suggestions",
}


def rename(apps, schema_editor):
    for old, new in MOVED.items():
        apps.get_model("jobs", "Job").objects.filter(handler=f"annotate.{old}").update(handler=f"annotate.{new}")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [migrations.RunPython(rename)]
