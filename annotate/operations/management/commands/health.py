import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from annotate.commands import LigatureCommand
from annotate.jobs.models import SILENCE, Queue, Worker


class Command(LigatureCommand):
    help = "Fail unless the database answers and, if a queue is named, a worker on this host serves it."
    uses_database = False  # A check must not migrate.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", nargs="?", choices=Queue.values)

    def handle(self, *args: Any, queue: str | None, **options: Any) -> None:
        connection.ensure_connection()
        here = Worker.objects.filter(name__endswith=f"@{socket.gethostname()}", seen__gte=timezone.now() - SILENCE)
        if queue and not here.filter(queue=queue).exists():
            raise CommandError(f"No worker on this host serves the {queue} queue.")
        self.stdout.write("ok")
