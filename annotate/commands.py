"""What Ligature's commands share: they work on an empty home, and fail with a message, not a traceback."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from aligner.errors import ModelError
from annotate.errors import Refused
from ists.errors import InputError
from knowledge.store import StoreUnavailable


def prepare_database() -> None:
    """Create or upgrade the database where it needs it."""
    with FileLock(settings.LIGATURE_HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


class LigatureCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--force-color"}
    uses_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.uses_database:
                prepare_database()
            return super().execute(*args, **options)
        except (Refused, InputError, ModelError, StoreUnavailable, OSError) as error:
            raise CommandError(error) from error
