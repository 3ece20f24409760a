from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand, add_counting_option, add_scheme_option, chosen_scheme
from ists.measure import Measure
from ists.scoring import Files, read_files


class Command(LigatureCommand):
    help = (
        "Score a system's .wa, JSON Lines or Pharaoh file against gold: the task's four F1 figures, "
        "or for word links precision, recall, F1 and AER."
    )
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gold", metavar="GOLD", type=Path)
        parser.add_argument("system", metavar="SYSTEM", type=Path)
        parser.add_argument("--intervals", action="store_true", help="Add the figures' 95%% bootstrap intervals.")
        parser.add_argument("--by-label", action="store_true", help="Add figures by label, and the confusion matrix.")
        parser.add_argument(
            "--against", metavar="OTHER", type=Path, help="Add another system's figures, and a paired test of the two."
        )
        parser.add_argument("--tables", metavar="FOLDER", type=Path, help="Also write the tables as CSV and LaTeX.")
        add_scheme_option(parser, "the preset whose labels the gold has")
        add_counting_option(parser)

    def handle(self, *, gold: Path, system: Path, against: Path | None, **options: Any) -> None:
        systems = [system, against] if against else [system]
        files, names = read_files(gold, systems, chosen_scheme(options), options["count_from"]), _names(systems)
        for name, figure in Measure(files.scheme).of(files.answers[0]).items():
            self.stdout.write(f"{name:<10} {figure:.4f}")
        caveats = [
            f"{name}: {caveat}" if against else caveat
            for name, some in zip(names, files.caveats, strict=True)
            for caveat in some
        ]
        for caveat in caveats:
            self.stderr.write(caveat)
        if against or options["intervals"] or options["by_label"] or options["tables"]:
            self._tabulate(files, names, caveats, options["by_label"], options["tables"])

    def _tabulate(
        self, files: Files, names: list[str], caveats: list[str], by_label: bool, folder: Path | None
    ) -> None:
        from ists.result_tables import WRITERS, tables_of  # Brings in NumPy, which the four lines do without.
        from ists.scoresheet import Scoresheet

        sheets = {name: Scoresheet.of(each, files.scheme) for name, each in zip(names, files.answers, strict=True)}
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        for name, table in tables_of(sheets, by_label=by_label).items():
            self.stdout.write(f"\n{table.as_text()}")
            if folder:
                for ending, write in WRITERS.items():
                    (folder / f"{name}.{ending}").write_bytes(write(table.noting(caveats)).encode())


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest that tell the files apart."""
    choices = [path.name for path in paths], [str(path) for path in paths], ["SYSTEM", "OTHER"]
    return next(names for names in choices if len(set(names)) == len(paths))
