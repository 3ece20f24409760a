"""The web server, and the address on which it listens."""

import errno
import gc
import socket
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from annotate.errors import Refused
from annotate.operations.cores import web_processes
from annotate.operations.supervisor import GRACE_SECONDS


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


class WebServer(BaseApplication):  # type: ignore[misc]
    """Gunicorn, on a socket that is already listening."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "workers": web_processes(),
            "worker_class": "gthread",
            "threads": 8,
            # A request sent just as an idle connection closes is lost. With gunicorn's 2 s, people's pauses hit that.
            "keepalive": 130,
            "preload_app": True,
            "graceful_timeout": GRACE_SECONDS - 3,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Callable[..., Any]:
        from ligature.wsgi import application

        # Loaded before the fork, the views are shared, and no first request waits for them. Connections must not be.
        get_resolver().reverse_dict  # noqa: B018
        connections.close_all()
        gc.freeze()  # Collections then pass over all that was loaded, and leave its pages shared.
        return application
