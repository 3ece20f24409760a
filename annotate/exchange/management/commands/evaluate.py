from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand, add_counting_option, add_scheme_option, chosen_scheme
from ists.scoring import score_files


class Command(LigatureCommand):
    help = (
        "Score a system's .wa, JSON Lines or Pharaoh file against gold: the task's four F1 figures, "
        "or for word links precision, recall, F1 and AER."
    )
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gold", metavar="GOLD", type=Path)
        parser.add_argument("system", metavar="SYSTEM", type=Path)
        add_scheme_option(parser, "the preset whose labels the gold has")
        add_counting_option(parser)

    def handle(self, *, gold: Path, system: Path, **options: Any) -> None:
        figures, caveats = score_files(gold, system, chosen_scheme(options), options["count_from"])
        for name, figure in figures.items():
            self.stdout.write(f"{name:<10} {figure:.4f}")
        for caveat in caveats:
            self.stderr.write(caveat)
