from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.defaultfilters import filesizeformat

from annotate.commands import LigatureCommand
from annotate.operations.backup import back_up


class Command(LigatureCommand):
    help = "Write the database, model versions and uploads into one zip file. The server can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to make")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(path=file)
        self.stdout.write(f"Backed up to {file} ({filesizeformat(file.stat().st_size)}).")
        if settings.NEO4J_URI:
            self.stdout.write("Neo4j is not in it: import_knowledge rebuilds that. Projects' own edges are in it.")
