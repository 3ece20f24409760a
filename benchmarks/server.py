"""`./run start` on a home and a port of its own, and a client for it. Tests and benchmarks share them."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import requests

T = TypeVar("T")

CHECKOUT = Path(__file__).resolve().parent.parent
#: What points at a real installation must not reach a throwaway one.
_SETTINGS = ("LIGATURE_", "DATABASE_URL", "CELERY_", "NEO4J_", "DJANGO_")


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 180) -> T:
    """The first true value of `condition`. It asks less often as time passes, to leave the CPU to what it waits for."""
    began = time.monotonic()
    while not (value := condition()):
        if (waited := time.monotonic() - began) > seconds:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(min(0.02 + waited / 30, 0.5))
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def has_ended(job: Mapping[str, Any]) -> bool:
    return job["state"] not in ("queued", "running")


class Client(requests.Session):
    """Requests by path, as one person."""

    def __init__(self, url: str, token: str = "") -> None:
        super().__init__()
        if token:
            self.headers["Authorization"] = f"Token {token}"
        self.url = url
        self.trust_env = False

    def send_to(self, method: str, path: str, **options: Any) -> requests.Response:
        token = {"X-CSRFToken": self.cookies.get("csrftoken") or ""}
        return self.request(method, self.url + path, headers=token, timeout=600, **options)

    def call(self, method: str, path: str, **options: Any) -> Any:
        """The JSON that a request which must succeed answers with."""
        response = self.send_to(method, path, **options)
        if not response.ok:
            raise requests.HTTPError(
                f"{method} {path}: {response.status_code} {response.text[:500]}", response=response
            )
        return response.json() if response.content else None

    def fetch(self, path: str) -> bytes:
        response = self.send_to("GET", path)
        response.raise_for_status()
        return response.content

    def unfinished_jobs(self, project: str) -> list[Any]:
        """`project` is the address of a project in the API."""
        return [job for job in self.call("GET", project + "jobs/")["results"] if not has_ended(job)]

    def finish_jobs(self, project: str) -> None:
        wait_for(lambda: not self.unfinished_jobs(project), f"the jobs of {project}", 900)

    def wait_until_idle(self) -> None:
        """The first start has the model suggest for the sample project."""
        wait_for(lambda: self.call("GET", "/health/")["status"] == "ok", "the workers")
        for project in self.call("GET", "/api/projects/")["results"]:
            self.finish_jobs(f"/api/projects/{project['id']}/")

    def sign_in(self, username: str, password: str) -> Self:
        self.send_to("GET", "/sign-in/")
        form = {"username": username, "password": password}
        if self.send_to("POST", "/sign-in/", data=form, allow_redirects=False).status_code != 302:
            raise PermissionError(f"{username} could not sign in.")
        return self


class Server:
    """`with Server(folder) as server:` starts it, with its home and log in `folder`. It can be started again."""

    username = "admin"

    def __init__(
        self, folder: Path, settings: Mapping[str, str] | None = None, program: Sequence[str] = (str(CHECKOUT / "run"),)
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.home, self.log, self.program = folder, folder / "home", folder / "server.log", program
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)}
        # It finds no WordNet to import, so that it is the same on every machine.
        self.environment = {
            **inherited,
            "LIGATURE_HOME": str(self.home),
            "WNSEARCHDIR": str(folder),
            **(settings or {}),
        }
        self.url = self.password = ""
        self.port = 0

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self, *arguments: str) -> Self:
        """Returns once pages are served. A second start keeps the port of the first."""
        self.log.write_text("")
        self.process = self.spawn(*(arguments or ["start"]), f"--port={self.port}")
        try:
            self.url = wait_for(self._address, "Ligature to start", 900)
            self.port = int(self.url.rpartition(":")[2])
            if password := re.search(r"Password: (\S+)", self.log.read_text()):
                self.password = password[1]
            Client(self.url).call("GET", "/health/")
        except BaseException:
            self.stop()
            raise
        return self

    @property
    def processes(self) -> list[subprocess.Popen[bytes]]:
        return [self.process]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(60)

    def spawn(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Start a command that writes to the log. The caller stops it."""
        with self.log.open("ab") as log:
            command = [*self.program, *arguments]
            return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)

    def run(self, *arguments: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run a command on this home, whether or not the server is up."""
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done

    def python(self, code: str) -> str:
        """What `code` prints when it runs with this home's database."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def client(self) -> Client:
        """Signed in as the administrator."""
        return Client(self.url).sign_in(self.username, self.password)

    def _address(self) -> str | None:
        output = self.log.read_text()
        if self.process.poll() is not None:
            raise RuntimeError(f"Ligature did not start:\n{output}")
        found = re.search(r"Ligature is at (\S+)/\n.*Data is kept", output, re.DOTALL)
        return found[1] if found else None
