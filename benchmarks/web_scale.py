"""How Ligature grows: every route, import and export at two sizes, and how soon commands answer."""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.server import Server
from benchmarks.web_workload import Workload, median_of_three
from ists.jsonl import format_record

BUDGET_MS = 300


def report(folder: Path, pairs: int) -> None:
    sizes = pairs // 10, pairs
    print(f"{'':64}" + "".join(f"{size:>16,} pairs" for size in sizes))
    transfers = [_transfers(Server(folder / f"files-{size}"), size) for size in sizes]
    for row in transfers[0]:
        print(f"{row:64}" + "".join(f"{each[row][0]:12.1f} s {each[row][1]:4.0f} MB" for each in transfers), flush=True)
    print()
    for command, took in _commands(Server(folder / "commands")).items():
        print(f"{command:64}{took:12.2f} s", flush=True)
    print()

    small, large = (_routes(Server(folder / f"routes-{size}"), size) for size in sizes)
    for route in sorted(large, key=lambda route: large[route]["ms"]):
        cells = "".join(f"{each[route]['ms']:7.0f} ms {each[route]['queries']:3} queries" for each in (small, large))
        print(f"{route[:60]:60}{large[route]['status']:4}{cells}")
    for title, routes in {
        "Refused or failed, so not timed at work": [route for route in large if large[route]["status"] >= 400],
        "With more queries when larger": [
            route for route in large if large[route]["queries"] > small[route]["queries"]
        ],
        f"Over {BUDGET_MS} ms": [route for route in large if large[route]["ms"] > BUDGET_MS],
    }.items():
        print(f"\n{title}: {', '.join(routes) or 'none'}")
    slowest = max(each["ms"] for each in large.values())
    print(f"\nThe slowest of {len(large)} requests at {pairs:,} pairs, in ms: {slowest:.0f}")


def _transfers(server: Server, size: int) -> dict[str, tuple[float, float]]:
    workload = Workload(size)
    (server.folder / "raw.csv").write_text(workload.csv())
    with (server.folder / "gold.jsonl").open("wb") as file:
        file.writelines(map(format_record, workload.truths()))
    server.run("migrate")
    commands = ["import_pairs raw raw.csv", "import_pairs gold gold.jsonl --gold", "export_gold gold -o export"]
    commands += ["release gold --licence mit", "backup backup.zip"]
    return {command: seconds_and_megabytes(server, command) for command in commands}


def seconds_and_megabytes(server: Server, command: str) -> tuple[float, float]:
    began = time.perf_counter()
    process = server.spawn(*command.split())
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, server.log.read_text()
    return time.perf_counter() - began, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def _commands(server: Server) -> dict[str, float]:
    (server.folder / "ten.jsonl").write_bytes(b"".join(map(format_record, Workload(10).truths())))
    commands = ["import_pairs ten ten.jsonl --gold", "export_gold ten -o .", "evaluate ten.wa ten.wa"]
    commands += ["related dog animal", "health", "help"]
    return {command: median_of_three(partial(server.run, *command.split())) for command in commands}


def _routes(server: Server, size: int) -> dict[str, dict[str, int]]:
    server.run("migrate")
    return dict(json.loads(server.python(f"from benchmarks.web_routes import report; report({size})")))
