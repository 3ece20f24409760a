"""Time suggestions through a server: from an upload until all are stored, and for an annotator behind other work."""

import csv
import io
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.server import Client, Server, has_ended, wait_for
from ists.pairs import MAX_TOKENS, Pair

#: The most that an on-demand request takes.
_ON_DEMAND = 200


@contextmanager
def idle_server(checkout: Path, threads: int) -> Iterator[Client]:
    """A first start, once it has loaded its model and finished its own jobs. Its graph is empty."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"OMP_NUM_THREADS": str(threads), "PYTHONPATH": str(checkout)}
        with Server(Path(scratch), settings, (sys.executable, str(checkout / "manage.py"))) as server:
            client = server.client()
            client.wait_until_idle()
            yield client


def from_upload(client: Client, texts: Mapping[str, Sequence[Pair]]) -> dict[str, float]:
    """Pairs a second for each text."""
    speeds = {}
    for name, pairs in texts.items():
        project, began = _new_project(client, name), time.perf_counter()
        _upload(client, project, pairs)
        client.finish_jobs(project)
        speeds[name] = len(pairs) / (time.perf_counter() - began)
    return speeds


def longest_wait(client: Client, short: Sequence[Pair], long: Sequence[Pair], rounds: int = 5) -> float:
    """Seconds for a new project's first suggestion, or for Suggest again, behind pairs of the greatest length."""
    tokens1 = [token for pair in long for token in pair.tokens1 if token.isalpha()]
    tokens2 = [token for pair in long for token in pair.tokens2 if token.isalpha()]
    longest = [
        Pair(None, tuple(tokens1[at : at + MAX_TOKENS]), tuple(tokens2[at : at + MAX_TOKENS]))
        for at in range(_ON_DEMAND)
    ]
    busy = _new_project(client, "Busy")
    _upload(client, busy, longest)
    asked = [{"text1": " ".join(pair.tokens1), "text2": " ".join(pair.tokens2)} for pair in longest]
    client.call("POST", busy + "align/", json={"pairs": asked})
    waits = [wait for number in range(rounds) for wait in _waits(client, f"Waiting {number}", short)]
    assert client.unfinished_jobs(busy), "The worker ran out of other work."
    return max(waits)


def _waits(client: Client, name: str, pairs: Sequence[Pair]) -> Iterator[float]:
    project = _new_project(client, name)
    _upload(client, project, pairs)
    began = time.perf_counter()
    task = wait_for(lambda: client.call("POST", project + "next/", json={})["annotation"], "a pair", 900)
    yield time.perf_counter() - began
    began = time.perf_counter()
    chunks = {"chunks1": [0], "chunks2": [0]}
    _finish(client, client.call("POST", f"/api/annotations/{task['id']}/suggest/", json=chunks))
    yield time.perf_counter() - began


def _new_project(client: Client, name: str) -> str:
    return f"/api/projects/{client.call('POST', '/api/projects/', json={'name': name, 'blind_percent': 0})['id']}/"


def _upload(client: Client, project: str, pairs: Sequence[Pair]) -> None:
    table = io.StringIO()
    rows = ((" ".join(pair.tokens1), " ".join(pair.tokens2)) for pair in pairs)
    csv.writer(table).writerows([("sentence1", "sentence2"), *rows])
    _finish(client, client.call("POST", project + "import/", files={"files": ("pairs.csv", table.getvalue())}))


def _finish(client: Client, job: Any) -> None:
    def ended() -> Any:
        now = client.call("GET", f"/api/jobs/{job['id']}/")
        return now if has_ended(now) else None

    job = wait_for(ended, job["title"], 900)
    assert job["state"] == "done", job["problem"]
