from typing import Any

from annotate.commands import LigatureCommand


class Command(LigatureCommand):
    help = "Download what the default model needs into the user's cache folder."
    uses_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.write("Fetching the models that are not in the cache yet.", style_func=str)
        from aligner.loading import fetch_models

        fetch_models()
