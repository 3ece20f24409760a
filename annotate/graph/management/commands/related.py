from argparse import ArgumentParser
from typing import Any

from annotate.commands import LigatureCommand
from annotate.graph.store import HOW_TO_FILL, graph_for
from knowledge.sources import SOURCES


class Command(LigatureCommand):
    help = "Print the imported edges between two terms, one a line."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("terms", nargs=2, metavar="TERM")

    def handle(self, *, terms: list[str], **options: Any) -> None:
        graph = graph_for(None)
        edges = graph.related(*terms)
        for edge in edges:
            self.stdout.write(f"{edge.start} {edge.relation} {edge.end} ({SOURCES[edge.source].name})")
        if not edges:
            self.stderr.write("No edge joins these terms." if graph.sources() else HOW_TO_FILL, style_func=str)
