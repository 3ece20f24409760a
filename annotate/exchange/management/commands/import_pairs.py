from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from annotate.commands import (
    LigatureCommand,
    add_column_options,
    add_counting_option,
    add_languages_option,
    add_scheme_option,
    chosen_columns,
    chosen_languages,
    chosen_scheme,
)
from annotate.errors import Refused
from annotate.exchange.imports import import_spool
from annotate.exchange.options import Options
from annotate.exchange.spool import spooled
from annotate.projects.models import Project, scheme_as_text
from annotate.projects.projects import create_project
from ists.filesets import ACCEPTED
from ists.languages import ENGLISH
from ists.reading import BadRows
from ists.scheme_files import SEMEVAL


class Command(LigatureCommand):
    help = "Add a batch of pairs to a project, which is created if it is new. Nothing is added unless all can be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help=ACCEPTED)
        parser.add_argument("--gold", action="store_true", help="Take the files' links as finished gold.")
        parser.add_argument("--suggestions", metavar="NAME", default="", help="Take them as this system's suggestions.")
        parser.add_argument("--name", default="", help="The batch's name. By default, its files'.")
        parser.add_argument(
            "--show", metavar="COLUMN", action="append", default=[], help="Another column to show beside each pair."
        )
        parser.add_argument("--skip-bad", action="store_true", help="Leave bad rows out, and list them.")
        parser.add_argument(
            "--replace", action="store_true", help="Replace a pair where a row has its id and nearly its text."
        )
        parser.add_argument("--overwrite", action="store_true", help="Also change pairs that people have worked on.")
        add_scheme_option(parser, "the project's, or semeval")
        add_languages_option(parser)
        add_counting_option(parser)
        add_column_options(parser)

    def handle(self, *, project: str, files: list[Path], **options: Any) -> None:
        scheme, languages = chosen_scheme(options), chosen_languages(options)
        found = Project.objects.filter(name=project).first()
        if found and scheme and scheme.rules != found.scheme.rules:
            raise Refused(f"{found} has the scheme {found.scheme.name}, and this is another. Leave --scheme out.")
        if found and languages and languages != found.languages:
            raise Refused(f"The languages of {found} are {' '.join(found.languages)}. Change them in its settings.")
        first, second = languages or ENGLISH
        settings: dict[str, Any] = {"name": project, "language1": first, "language2": second}
        planned = found or Project(scheme_text=scheme_as_text(scheme or SEMEVAL), **settings)
        said = {each.name: options[each.name] for each in fields(Options)}
        chosen = Options(**{**said, "columns": chosen_columns(options), "suggestions": options["suggestions"].strip()})
        try:
            with spooled(project=planned, paths=files, options=chosen) as spool:
                target = Project.objects.filter(name=project).first() or create_project(
                    scheme=planned.scheme, **settings
                )
                job = import_spool(project=target, spool=spool)
        except BadRows as error:
            raise Refused(f"{error}\nNothing was added. To leave out what is listed, add --skip-bad.") from error
        self.stdout.write(f"{job.message} {target} now has {target.size:,}.")
        for line in spool.findings.problems.error().lines:
            self.stdout.write(f"Skipped {line}")
