"""Queries that are turned into SQL once. On an annotator's path, the ORM takes ten times as long as the database."""

from collections.abc import Callable, Collection, Hashable
from copy import copy
from datetime import datetime
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet, Value

P = ParamSpec("P")
Row = TypeVar("Row")

_LARGEST = 2**63 - 1


class _Slot(Value):
    """Stands among a statement's parameters for the value that each call gives. The first value fixes its type."""

    def __init__(self, name: str, value: object) -> None:
        super().__init__(value)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.queryset = queryset
        self.compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()

    def rows(self, values: dict[str, Any]) -> list[Any]:
        """Django runs the statement and builds its rows as ever, with a compiler that has its answer ready."""
        compiler: Any = copy(self.compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        given = [_adapted(values[each.name]) if isinstance(each, _Slot) else each for each in self.parameters]
        compiler.as_sql = lambda: (self.sql, given)
        queryset: Any = self.queryset.all()
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)


def _adapted(value: object) -> object:
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    # A path may hold any number, and SQLite refuses one that no column could.
    return min(value, _LARGEST) if isinstance(value, int) else value


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Turns a function that builds a queryset into one that returns its rows.

    Its keyword arguments are ids, numbers, strings or times, which it may only hand to lookups: it is called once, with
    stand-ins for them. Positional arguments may shape the query, and each combination of those is built once.
    """
    statements: dict[Hashable, _Statement] = {}

    @wraps(build)
    def rows(*shape: P.args, **values: P.kwargs) -> list[Row]:
        key = connections[DEFAULT_DB_ALIAS].vendor, shape
        if key not in statements:
            slots: Any = {name: _Slot(name, value) for name, value in values.items()}
            statements[key] = _Statement(build(*shape, **slots))
        return statements[key].rows(values)

    return rows


def update_row(row: Model, changes: dict[str, Any], *, unchanged: Collection[str] = ()) -> bool:
    """Store `changes` and set them on `row`, provided that its `unchanged` fields are still as it has them."""
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    fields: dict[str, Any] = {name: meta.get_field(name) for name in (*changes, "id", *unchanged)}
    terms = {name: f"{connection.ops.quote_name(field.column)} = %s" for name, field in fields.items()}
    expected = {name: getattr(row, name) for name in ("id", *unchanged)}
    sql = (
        f"UPDATE {connection.ops.quote_name(meta.db_table)} SET {', '.join(terms[name] for name in changes)} "
        f"WHERE {' AND '.join(terms[name] for name in expected)}"
    )
    values = [fields[name].get_db_prep_save(value, connection) for name, value in (*changes.items(), *expected.items())]
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        if not cursor.rowcount:
            return False
    for name, value in changes.items():
        setattr(row, name, value)
    return True
