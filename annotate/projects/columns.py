"""The other columns of a project's files. Only the chosen ones are shown, since a score would sway people."""

from django.db.models import QuerySet
from django.db.models.fields.json import KeyTextTransform

from annotate.errors import Refused
from annotate.projects.models import Pair, Project


def having_value(pairs: QuerySet[Pair], project: Project, column: str, value: str) -> QuerySet[Pair]:
    if column not in project.shown_columns:
        raise Refused(f"Filter “column”: Choose from the shown columns: {', '.join(project.shown_columns) or 'none'}.")
    return pairs.alias(cell=KeyTextTransform(column, "metadata")).filter(cell__iexact=value)
