from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from annotate.commands import LigatureCommand
from annotate.operations.restore import restore
from annotate.projects.models import Project


class Command(LigatureCommand):
    help = "Fill a new installation from a backup. This also moves data between SQLite and PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a zip file that backup made")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        notes = restore(path=file)
        self.stdout.write(f"Restored {file}. Projects: {Project.objects.count()}. People: {User.objects.count()}.")
        for note in notes:
            self.stdout.write(note)
