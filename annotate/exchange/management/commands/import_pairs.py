from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotate.commands import LigatureCommand
from annotate.exchange.importing import import_spool
from annotate.exchange.spooling import spooled
from annotate.projects.models import Project
from annotate.projects.services import create_project
from ists.columns import Columns, ColumnsNeeded
from ists.filesets import ACCEPTED


class Command(LigatureCommand):
    help = "Add sentence pairs to a project, which is created if it is new. Nothing is added unless all can be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help=ACCEPTED)
        parser.add_argument("--gold", action="store_true", help="Take the files' links as finished gold.")
        parser.add_argument(
            "--columns", nargs=2, metavar=("FIRST", "SECOND"), help="The sentence columns, by name or number from 1."
        )
        parser.add_argument("--id-column", metavar="COLUMN", help="The column of ids; '' to number the pairs.")
        parser.add_argument("--no-header", action="store_true", help="The table's first row is a pair.")

    def handle(self, *, project: str, files: list[Path], gold: bool, **options: Any) -> None:
        first, second = options["columns"] or (None, None)
        columns = Columns(first, second, options["id_column"], header=not options["no_header"])
        try:
            with spooled(paths=files, columns=columns, gold=gold) as spool:
                target = Project.objects.filter(name=project).first() or create_project(name=project)
                job = import_spool(project=target, spool=spool)
        except ColumnsNeeded as error:
            raise CommandError(f"{error} Choose with --columns FIRST SECOND, and --no-header if so.") from error
        self.stdout.write(f"{job.message} {target} now has {target.size:,}.")
