from typing import Any

from annotate.commands import LigatureCommand
from ligature.celery import app


class Command(LigatureCommand):
    help = "Run the scheduler, which starts periodic retraining. An installation needs one."

    def handle(self, *args: Any, **options: Any) -> None:
        app.start(["--quiet", "beat"])
