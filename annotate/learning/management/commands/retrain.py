from argparse import ArgumentParser
from typing import Any

from annotate.commands import LigatureCommand
from annotate.jobs.following import follow
from annotate.learning.runs import request_retraining, run_under_way
from annotate.projects.projects import project_named


class Command(LigatureCommand):
    help = (
        "Retrain a project's model on its gold, and put the new version live if it passes the gate. "
        "A training worker does it if one is running, and this command otherwise."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        if earlier := run_under_way(project):
            self.stdout.write(f"{project} already has a run under way, so this command follows that one.")
        follow((earlier or request_retraining(project=project)).job, self.stdout, own=not earlier)
