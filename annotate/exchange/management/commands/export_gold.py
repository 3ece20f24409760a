from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand
from annotate.exchange.exports import Selection, export_to_folder
from annotate.projects.projects import project_named
from annotate.review.filters import STATES, TYPES, read_filters
from ists.writing import Format


class Command(LigatureCommand):
    help = "Write a project's gold: PROJECT.wa and the four sentence and chunk files, unless another format is chosen."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("-o", "--output", metavar="FOLDER", type=Path, required=True)
        parser.add_argument("--format", choices=[each.value for each in Format], default=Format.SEMEVAL)
        parser.add_argument("--annotator", metavar="USERNAME", default="", help="This person's work, in place of gold.")
        parser.add_argument(
            "--independent", action="store_true", help="With --annotator: the revisions that agreement is measured on."
        )
        filters = parser.add_argument_group("filters, as in the pair browser")
        filters.add_argument("--search", dest="q", metavar="TEXT", default="")
        filters.add_argument("--state", choices=STATES, default="")
        filters.add_argument("--person", metavar="USERNAME", default="", help="Pairs that this person submitted.")
        filters.add_argument("--type", choices=TYPES, default="")
        filters.add_argument("--flagged", choices=["yes", "no"])

    def handle(self, *, project: str, output: Path, annotator: str, independent: bool, **options: Any) -> None:
        source = project_named(project)
        selection = Selection(
            project=source,
            visible=source.pairs,
            filters=read_filters(options),
            annotator=annotator,
            independent=independent,
        )
        paths, summary = export_to_folder(selection=selection, folder=output, file_format=Format(options["format"]))
        self.stdout.write(f"Exported {summary}.")
        for path in paths:
            self.stdout.write(str(path))
