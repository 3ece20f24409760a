"""A large import into a project as large, the same again, and its removal, while an annotator keeps saving."""

import argparse
import tempfile
import threading
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.sentences import simulated_pairs
from benchmarks.server import Client, Server
from benchmarks.web_scale import seconds_and_megabytes
from benchmarks.web_workload import seconds

COMMANDS = (
    "import_pairs Simulated second.csv",
    "import_pairs Simulated second.csv --name again",
    "remove_batch Simulated 2",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    pairs = parser.parse_args().pairs
    print(f"{'':60}{'Seconds':>8}{'MB':>6}{'Saves':>7}{'Median':>10}{'Slowest':>10}")
    for size in (pairs // 10, pairs):
        with tempfile.TemporaryDirectory() as scratch:
            took = _measure(Server(Path(scratch, "server")), size)
    print(f"\nSeconds to import {pairs:,} pairs into as many: {took:.1f}")


def _measure(server: Server, size: int) -> float:
    server.run("migrate")
    seeding = f"seed_project(pairs={size}, annotated=0.1)"
    project = f"/api/projects/{server.python(f'from benchmarks.seeding import seed_project; print({seeding}.pk)')}/"
    with (server.folder / "second.csv").open("w") as file:
        file.write("id,sentence1,sentence2\n")
        for pair in islice(simulated_pairs(1), size):
            file.write(f"{pair.id},{' '.join(pair.tokens1)} (no. {pair.id}).,{' '.join(pair.tokens2)}.\n")
    with server:
        client = Client(server.url, server.client().call("POST", "/api/tokens/", json={"name": "benchmark"})["secret"])
        client.wait_until_idle()
        times = []
        for command in COMMANDS:
            with _Annotator(client, project) as annotator:
                took, megabytes = seconds_and_megabytes(server, command)
            for job in client.unfinished_jobs(project):  # The model's suggestions are not what is timed.
                client.send_to("POST", f"/api/jobs/{job['id']}/cancel/")
            saves = (
                f"{len(annotator.saves):7}{median(annotator.saves) * 1000:7.0f} ms{max(annotator.saves) * 1000:7.0f} ms"
            )
            print(f"{size:>8,}  {command:50}{took:8.1f}{megabytes:6.0f}{saves}", flush=True)
            times.append(took)
    return times[0]


class _Annotator(threading.Thread):
    """Submits a pair and gets the next, four times a second."""

    def __init__(self, client: Client, project: str) -> None:
        super().__init__()
        self.client, self.done = client, threading.Event()
        self.task = client.call("POST", project + "next/", json={})["annotation"]
        self.saves: list[float] = []

    def __enter__(self) -> "_Annotator":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.done.set()
        self.join()

    def run(self) -> None:
        while not self.done.wait(0.25):
            self.saves.append(seconds(self._submit))

    def _submit(self) -> None:
        body = {name: self.task[name] for name in ("chunks1", "chunks2", "links")}
        body |= {"base": self.task["revision"], "submit": True, "next": {}}
        answer = self.client.call("POST", f"/api/annotations/{self.task['id']}/revisions/", json=body)
        self.task = answer["next"]["annotation"]


if __name__ == "__main__":
    main()
