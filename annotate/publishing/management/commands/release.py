from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand
from annotate.errors import Refused
from annotate.jobs.following import follow
from annotate.projects.models import Project
from annotate.projects.projects import project_named
from annotate.publishing.archives import copy_zip
from annotate.publishing.models import OPTIONS, Licence
from annotate.publishing.releases import request_release, summary_of
from ists.splits import SPLITS


class Command(LigatureCommand):
    help = (
        "Make a release: a frozen, numbered zip with splits, annotations under pseudonyms and a data card. "
        "The licence, the texts, the shares and the seed are by default those of the release before."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("-o", "--output", metavar="FOLDER", type=Path, help="Also write the zip there.")
        parser.add_argument("--number", metavar="N", type=int, help="Make none, and write release N to FOLDER again.")
        parser.add_argument("--licence", "--license", type=str.lower, choices=Licence.values)
        parser.add_argument("--terms", metavar="TEXT", help="Notes on the licence or, with other, the terms.")
        parser.add_argument("--description", metavar="TEXT", help="What the card says of the data, in Markdown.")
        parser.add_argument("--dev", metavar="PERCENT", type=int, help="At first, 10.")
        parser.add_argument("--test", metavar="PERCENT", type=int, help="At first, 10.")
        parser.add_argument("--seed", type=int, help="At first, 0.")
        for switch, effect in {
            "--resplit": "Split afresh, so that earlier test sentences may be in train.",
            "--hidden-columns": "Include the columns that annotators do not see.",
            "--keep-names": "Leave people's names in guidelines, columns, and the names of batches, files and systems.",
        }.items():
            parser.add_argument(switch, action="store_true", default=None, help=effect)

    def handle(self, *, project: str, output: Path | None, number: int | None, **options: Any) -> None:
        source = project_named(project)
        chosen = {name: options[name] for name in OPTIONS if options[name] is not None}
        if number is not None and (chosen or not output):
            raise Refused("A release never changes, so --number takes -o FOLDER and no other option.")
        if output:
            output.mkdir(parents=True, exist_ok=True)  # A bad folder is found before a number is used.
        release = source.releases.filter(number=self.make(source, chosen) if number is None else number).first()
        if release is None:
            raise Refused(f"{source} has no release {number}.")
        path = copy_zip(release, output) if output else None
        self.stdout.write(f"{release} has {summary_of(release)}.")
        self.stdout.write(f"Splits: {', '.join(f'{split} {release.splits[split]:,}' for split in SPLITS)}.")
        for line in (*release.notes, f"SHA-256: {release.sha256}", *([str(path)] if path else [])):
            self.stdout.write(line)

    def make(self, project: Project, chosen: dict[str, Any]) -> int:
        job = request_release(project=project, **chosen)
        follow(job, self.stdout)
        assert job.result is not None
        return int(job.result["number"])
