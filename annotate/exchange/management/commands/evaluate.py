from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import LigatureCommand
from ists.errors import refusal
from ists.metric import NAMES, evaluate, mismatches
from ists.wa import read_for_scoring


class Command(LigatureCommand):
    help = "Print the task's four F1 figures for a system's .wa file against gold."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gold", metavar="GOLD.wa", type=Path)
        parser.add_argument("system", metavar="SYSTEM.wa", type=Path)

    def handle(self, *, gold: Path, system: Path, **options: Any) -> None:
        gold_pairs, system_pairs = read_for_scoring(gold), read_for_scoring(system)
        for path, pairs in ((gold, gold_pairs), (system, system_pairs)):
            if not pairs and (path == gold or path.stat().st_size):
                raise refusal(path.name, 'This is not a .wa file: it has no <sentence id="…">.')
        for name, figure in zip(NAMES, evaluate(gold_pairs, system_pairs), strict=True):
            self.stdout.write(f"{name:<10} {figure:.4f}")
        for caveat in mismatches(gold_pairs, system_pairs):
            self.stderr.write(caveat)
