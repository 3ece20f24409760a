from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.progress import Progress, TaskID

from annotate.commands import LigatureCommand
from annotate.glossary.imports import import_knowledge
from knowledge.importing import READERS
from knowledge.sources import CONCEPTNET


class Command(LigatureCommand):
    help = "Import ConceptNet, WordNet or PPDB into the knowledge graph, in place of that source's earlier import."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", default="", metavar="FILE", help="gzipped or plain; for WordNet, a folder"
        )
        parser.add_argument("--source", choices=list(READERS), default=CONCEPTNET)
        parser.add_argument("--download", action="store_true", help="fetch ConceptNet's official dump (500 MB)")

    def handle(self, *, file: str, source: str, download: bool, **options: Any) -> None:
        stages: dict[str, TaskID] = {}
        with Progress(console=Console(stderr=True), transient=True) as bars:

            def show(stage: str, done: int, total: int) -> None:
                if stage not in stages:
                    stages[stage] = bars.add_task(stage)
                bars.update(stages[stage], completed=done, total=total)

            outcome = import_knowledge(source=source, path=file, download=download, progress=show)
        self.stdout.write(outcome)
