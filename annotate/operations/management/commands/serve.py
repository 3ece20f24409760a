from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings

from annotate.commands import LigatureCommand
from annotate.operations.first_start import greeting, set_up
from annotate.operations.server import WebServer, add_address_arguments, address_of, listen


class Command(LigatureCommand):
    help = "Run the web server alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--descriptor", type=int, help=SUPPRESS)  # The socket on which `start` listens.

    def handle(self, *args: Any, host: str, port: int, descriptor: int | None, **options: Any) -> None:
        if descriptor is None:
            listener = listen(host, port)
            self.stdout.write(greeting(settings.LIGATURE_URL or address_of(listener), set_up()))
            self.stdout.flush()
            descriptor = listener.detach()
        WebServer(descriptor).run()
