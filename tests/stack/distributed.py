"""docker-compose.yml's commands as plain processes, on PostgreSQL, Redis and Neo4j servers of their own."""

import os
import re
import shutil
import subprocess

import pytest
import yaml

from benchmarks.server import CHECKOUT, Server, free_port
from tests.stack.processes import kill, running

SERVICES = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
#: The queue for suggestions has two workers.
WORKERS = ("suggestion-worker", "suggestion-worker", "import-worker", "training-worker", "scheduler")


class Backend:
    """One of the servers in scripts/, on a free port."""

    def __init__(self, name, *programs):
        if missing := [program for program in programs if not shutil.which(program)]:
            pytest.skip(f"{name} needs {', '.join(missing)}")
        self.environment = {**os.environ, f"LIGATURE_{name.upper()}_PORT": str(free_port())}
        self.script = CHECKOUT / "scripts" / name

    def __call__(self, verb):
        """The settings that the script exports."""
        output = subprocess.check_output([self.script, verb], env=self.environment, text=True, timeout=900)
        return dict(re.findall(r"export LIGATURE_TEST_(\w+)=(.*)", output))


class Distributed(Server):
    """The workers have a home of their own, as on another host, and share only the stored files."""

    def __init__(self, folder, cleanup):
        self.backends = {
            "postgres": Backend("postgres", "psql"),
            "redis": Backend("redis", "redis-server"),
            "neo4j": Backend("neo4j", "java", "mvn"),
        }
        settings = {}
        for backend in self.backends.values():
            cleanup.callback(backend, "stop")
            settings |= backend("start")
        settings["CELERY_BROKER_URL"] = settings.pop("REDIS_URL")
        assert set(settings) | {"LIGATURE_URL", "LIGATURE_PROXY"} == set(SERVICES["web"]["environment"])
        super().__init__(folder / "web", settings)
        self.other_host = Server(folder / "workers", settings)
        (self.home / "files").mkdir(parents=True)
        self.other_host.home.mkdir()
        (self.other_host.home / "files").symlink_to(self.home / "files")
        self.workers = []
        cleanup.callback(self._stop_workers)

    def start(self):
        # Only the address differs from the file's command: a test stays on loopback.
        return super().start(*SERVICES["web"]["command"], "--host=127.0.0.1")

    def start_workers(self):
        self.workers = [self.other_host.spawn(*SERVICES[name]["command"]) for name in WORKERS]

    @property
    def processes(self):
        return [self.process, *self.workers]

    def restart_the_dead(self):
        """What `restart: unless-stopped` does."""
        for place, (name, worker) in enumerate(zip(WORKERS, self.workers, strict=True)):
            if worker.poll() is not None:
                self.workers[place] = self.other_host.spawn(*SERVICES[name]["command"])
        if self.process.poll() is not None:
            self.start()

    def _stop_workers(self):
        if left := running(self.workers):
            kill(left)
        for worker in self.workers:
            worker.wait()
