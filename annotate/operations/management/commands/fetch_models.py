from argparse import ArgumentParser
from typing import Any

from annotate.commands import LigatureCommand


class Command(LigatureCommand):
    help = "Download what the default model needs into the user's cache folder."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--multilingual", action="store_true", help="The multilingual model's encoder too (1.9 GB)."
        )

    def handle(self, *, multilingual: bool, **options: Any) -> None:
        self.stderr.write("Fetching the models that are not in the cache yet.", style_func=str)
        from aligner.loading import fetch_models

        fetch_models(multilingual=multilingual)
