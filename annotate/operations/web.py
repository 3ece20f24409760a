"""The web server."""

import gc
from collections.abc import Callable
from typing import Any

from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from annotate.operations.cores import web_processes
from annotate.operations.supervisor import GRACE_SECONDS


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
