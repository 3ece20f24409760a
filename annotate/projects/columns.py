"""The other columns of a project's files. Only the chosen ones are shown, since a score would sway people."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.fields.json import KeyTextTransform

from annotate.errors import Refused
from annotate.projects.models import Pair, Project, Stage


def columns_of(project: Project) -> list[str]:
    """All that the project's files had, and any that it shows."""
    named = project.batches.filter(stage=Stage.READY).values_list("columns", flat=True)
    return [*dict.fromkeys([*(name for names in named for name in names), *project.shown_columns])]


def checked_columns(wanted: Sequence[str], known: Sequence[str]) -> list[str]:
    """The columns as the files name them, whatever case they were asked for in."""
    names = {name.casefold(): name for name in known} | {name: name for name in known}
    for name in wanted:
        if name not in names and name.casefold() not in names:
            raise Refused(f"There is no column “{name}” to show. The columns: {', '.join(known[:30]) or 'none'}.")
    return [*dict.fromkeys(names.get(name) or names[name.casefold()] for name in wanted)]


def having_value(pairs: QuerySet[Pair], project: Project, column: str, value: str) -> QuerySet[Pair]:
    if column not in project.shown_columns:
        raise Refused(f"Filter “column”: Choose from the shown columns: {', '.join(project.shown_columns) or 'none'}.")
    return pairs.alias(cell=KeyTextTransform(column, "metadata")).filter(cell__iexact=value)
