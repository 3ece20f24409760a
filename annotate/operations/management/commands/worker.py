from argparse import ArgumentParser
from typing import Any

from annotate.commands import LigatureCommand
from annotate.jobs.models import Queue
from annotate.operations.worker import run_worker


class Command(LigatureCommand):
    help = "Run a worker for one or more queues."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=Queue.values)

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        run_worker([Queue(name) for name in queues])
