from argparse import ArgumentParser
from typing import Any

from annotate.commands import LigatureCommand
from annotate.errors import Refused
from annotate.projects.projects import project_named
from annotate.workspace.projects import contents_of, delete_project


class Command(LigatureCommand):
    help = "Delete a project with its pairs, annotations, gold, model versions and releases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="PROJECT")
        parser.add_argument("--yes", action="store_true", help="go ahead; without it, only say what would be lost")

    def handle(self, *, name: str, yes: bool, **options: Any) -> None:
        project = project_named(name)
        contents = contents_of(project)
        if not yes:
            raise Refused(f"This would delete {contents}, for good. Add --yes to do it.")
        delete_project(project=project)
        self.stdout.write(f"Deleted {contents}.")
