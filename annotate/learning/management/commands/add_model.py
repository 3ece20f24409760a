from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand
from annotate.learning.versions import add_model
from annotate.projects.projects import project_named


class Command(LigatureCommand):
    help = "Put a model folder live in a project, as a new version. Retraining starts from it from then on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name")
        parser.add_argument("folder", metavar="FOLDER", type=Path, help="written by train, or an unzipped download")

    def handle(self, *args: Any, **options: Any) -> None:
        version = add_model(project=project_named(options["project"]), folder=options["folder"])
        self.stdout.write(f"{version} is live in {version.project}.")
