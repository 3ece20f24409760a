"""Ligature's side of the comparison."""

import io
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zipfile import ZipFile

from benchmarks.server import Client, Server, wait_for
from benchmarks.web_workload import EXPORT, IMPORT, IMPORT_RAW, SUBMIT, Workload, median_of_three, seconds
from ists.jsonl import format_record

#: Seconds in which the model finishes the batch that it has begun, so that it does not slow what is timed next.
_LAST_BATCH = 3


def measure(folder: Path, workload: Workload) -> dict[str, float]:
    server = Server(folder)
    server.run("migrate")
    seeding = f"seed_project(pairs={workload.pairs}, overlap_percent=0)"
    project = f"/api/projects/{server.python(f'from benchmarks.seeding import seed_project; print({seeding}.pk)')}/"
    with server:
        client = Client(server.url, server.client().call("POST", "/api/tokens/", json={"name": "benchmark"})["secret"])
        invitation = client.call("POST", project + "invitations/", json={"role": "manager"})
        server.client().send_to("POST", urlsplit(invitation["url"]).path).raise_for_status()
        client.call("PATCH", project, json={"blind_percent": 0})
        client.wait_until_idle()
        _assign(client, project, server.username, workload)

        exports: list[bytes] = []
        as_json = median_of_three(lambda: exports.append(client.fetch(project + "export/?file_format=jsonl")))
        assert len(exports[-1].splitlines()) == workload.annotated
        as_semeval = median_of_three(lambda: exports.append(client.fetch(project + "export/")))
        assert ZipFile(io.BytesIO(exports[-1])).read("Simulated.wa").count(b"<sentence ") == workload.annotated

        task = client.call("POST", project + "next/", json={})["annotation"]

        def save(**more: Any) -> Any:
            work = {name: task["suggestion"][name] for name in ("chunks1", "chunks2", "links")}
            body = {**work, "base": 0, "submit": True, **more}
            return client.call("POST", f"/api/annotations/{task['id']}/revisions/", json=body)

        def submit() -> None:
            nonlocal task
            save()
            task = client.call("POST", project + "next/", json={})["annotation"]

        def submit_in_one() -> None:
            nonlocal task
            task = save(next={})["next"]["annotation"]

        records = b"".join(map(format_record, workload.half_annotated()))
        return {
            SUBMIT: workload.time_submissions(submit),
            "Submit and get the next pair in one request, median": workload.time_submissions(submit_in_one),
            IMPORT: _import(client, "pairs.jsonl", records, workload, gold=True),
            IMPORT_RAW: _import(client, "pairs.csv", workload.csv().encode(), workload, gold=False),
            EXPORT: as_json,
            "Export the annotated pairs as SemEval files": as_semeval,
        }


def _assign(client: Client, project: str, username: str, workload: Workload) -> None:
    """The batch goes to the person who is timed and to two others. Each claim is then checked against a quota."""
    people = [username, "annotator-1", "annotator-2"]
    terms = {"people": people, "quotas": dict.fromkeys(people, workload.pairs)}
    client.call("POST", project + "actions/", json={"action": "assign", "filters": {"batch": 1}, **terms})
    client.finish_jobs(project)
    assert client.call("GET", project + "rounds/")["assignments"][0]["pairs"] == workload.pairs


def _import(client: Client, name: str, content: bytes, workload: Workload, *, gold: bool) -> float:
    """From the upload's first byte until the pairs are published. The model's suggestions come later."""
    project = f"/api/projects/{client.call('POST', '/api/projects/', json={'name': name})['id']}/"

    def upload() -> None:
        job = client.call("POST", project + "import/", files={"files": (name, content)}, data={"gold": gold})
        wait_for(lambda: client.call("GET", f"/api/jobs/{job['id']}/")["state"] in ("done", "failed"), "the import")

    took = seconds(upload)
    assert client.call("GET", project)["size"] == workload.pairs
    for job in client.unfinished_jobs(project):
        client.send_to("POST", f"/api/jobs/{job['id']}/cancel/")
    time.sleep(_LAST_BATCH)
    return took
