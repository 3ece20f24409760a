"""Finding text whatever its case, in any script."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.lookups import IContains
from django.db.models.sql.compiler import SQLCompiler


class Mentions(IContains):
    """`icontains`, which on SQLite would ignore the case of ASCII letters only."""

    def as_sqlite(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        if self.rhs.isascii():
            return self.as_sql(compiler, connection)
        column, parameters = compiler.compile(self.lhs)
        return f"{column} GLOB %s", (*parameters, f"*{''.join(map(_either_case, self.rhs))}*")


def _either_case(character: str) -> str:
    cases = {case for case in (character, character.lower(), character.upper()) if len(case) == 1}
    return f"[{''.join(cases)}]" if len(cases) > 1 or character in "*?[" else character
