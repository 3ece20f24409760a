from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand, add_column_options, chosen_columns
from annotate.exchange.imports import import_spool
from annotate.exchange.rows import spooled
from annotate.projects.models import Project
from annotate.projects.projects import create_project
from ists.filesets import ACCEPTED


class Command(LigatureCommand):
    help = "Add sentence pairs to a project, which is created if it is new. Nothing is added unless all can be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help=ACCEPTED)
        parser.add_argument("--gold", action="store_true", help="Take the files' links as finished gold.")
        add_column_options(parser)

    def handle(self, *, project: str, files: list[Path], gold: bool, **options: Any) -> None:
        with spooled(paths=files, columns=chosen_columns(options), gold=gold) as spool:
            target = Project.objects.filter(name=project).first() or create_project(name=project)
            job = import_spool(project=target, spool=spool)
        self.stdout.write(f"{job.message} {target} now has {target.size:,}.")
