from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand
from annotate.exchange.exports import Selection, export_to_folder
from annotate.projects.projects import project_named
from annotate.review.filters import STATES, read_filters
from ists.writing import Format, formats_for


class Command(LigatureCommand):
    help = "Write a project's gold: the five SemEval files or, if they cannot hold its scheme, Pharaoh or JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("-o", "--output", metavar="FOLDER", type=Path, required=True)
        parser.add_argument(
            "--format", choices=[each.value for each in Format], help="By default, the first that can hold the scheme."
        )
        parser.add_argument("--annotator", metavar="USERNAME", default="", help="This person's work, in place of gold.")
        parser.add_argument(
            "--independent", action="store_true", help="With --annotator: the revisions that agreement is measured on."
        )
        filters = parser.add_argument_group("filters, as in the pair browser")
        filters.add_argument("--search", dest="q", metavar="TEXT", default="")
        filters.add_argument("--state", choices=STATES, default="")
        filters.add_argument("--batch", metavar="NUMBER", type=int)
        filters.add_argument("--column", metavar="NAME", default="", help="A shown column, which must hold --value.")
        filters.add_argument("--value", metavar="TEXT", default="")
        filters.add_argument("--person", metavar="USERNAME", default="", help="Pairs that this person submitted.")
        filters.add_argument("--type", metavar="LABEL", default="")
        filters.add_argument("--flagged", choices=["yes", "no"])

    def handle(self, *, project: str, output: Path, annotator: str, independent: bool, **options: Any) -> None:
        source = project_named(project)
        selection = Selection(
            project=source,
            visible=source.pairs,
            filters=read_filters(options, source.scheme),
            annotator=annotator,
            independent=independent,
        )
        file_format = Format(options["format"] or formats_for(source.scheme)[0])
        paths, summary = export_to_folder(selection=selection, folder=output, file_format=file_format)
        self.stdout.write(f"Exported {summary}.")
        for path in paths:
            self.stdout.write(str(path))
