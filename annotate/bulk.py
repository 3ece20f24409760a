"""Writing many rows at once, in short turns that keep no one waiting."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Model

#: A writer first rests after so many seconds, so that a small job never does.
_FIRST_REST = 0.25
#: SQLite's waiting writers try again at least this often.
_LONGEST_REST = 0.1
_ROWS_A_STATEMENT = 250


class Turns:
    """SQLite has one write lock and no queue for it: rest as long as it was held, or saves would starve."""

    def __init__(self) -> None:
        self._held = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        took = time.monotonic() - began
        self._held += took
        if connection.vendor == "sqlite" and self._held > _FIRST_REST:
            time.sleep(min(took, _LONGEST_REST))


def insert(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]], /, **alike: Any) -> None:
    """`bulk_create` for values that are ready for the database. It prepares them under the write lock, at length.

    Each row has a value for each of `names`. The other fields are as `alike` has them, or else have their defaults.
    """
    if not rows:
        return
    rest = {
        field.attname: field.get_db_prep_save(alike.get(field.attname, field.get_default()), connection)
        for field in model._meta.concrete_fields
        if field.attname not in names and field is not model._meta.auto_field
    }
    columns = ", ".join(map(connection.ops.quote_name, (*names, *rest)))
    # As part of the statement, what all rows share is not handed over again for each.
    literal = connection.schema_editor().quote_value
    values = ", ".join([*["%s"] * len(names), *(literal(value).replace("%", "%%") for value in rest.values())])
    with connection.cursor() as cursor:
        # A statement opens every index of the table, so each takes many rows.
        whole = len(rows) - len(rows) % _ROWS_A_STATEMENT
        for some, count in ((rows[:whole], _ROWS_A_STATEMENT), (rows[whole:], 1)):
            if some:
                sql = f"INSERT INTO {_table(model)} ({columns}) VALUES {', '.join([f'({values})'] * count)}"
                cursor.executemany(sql, [[*chain(*some[at : at + count])] for at in range(0, len(some), count)])


def update(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Likewise for `bulk_update`. Each row ends in its primary key."""
    settings = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {_table(model)} SET {settings} WHERE id = %s", list(rows))


def _table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)
