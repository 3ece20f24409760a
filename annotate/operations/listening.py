"""The address on which the web server listens."""

import errno
import socket
from argparse import ArgumentParser

from annotate.errors import Refused


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", default=8000, type=int, help="0 takes any free port (default: %(default)s)")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refused(
                f"Port {port} is in use. Ligature may be running already; if not, choose another port with --port."
            ) from None
        raise Refused(f"Cannot listen on {host}, port {port}: {error}") from None


def address_of(listener: socket.socket) -> str:
    """Where a browser finds `listener`. One that listens on every interface goes by the machine's name."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname().lower()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
