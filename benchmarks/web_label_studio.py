"""Label Studio's side of the comparison. A chunk is a labelled span there, and a link is a relation."""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import requests
from platformdirs import user_cache_path

from benchmarks.server import Client, free_port, wait_for
from benchmarks.web_workload import EXPORT, IMPORT, IMPORT_RAW, SUBMIT, Workload, median_of_three, seconds
from ists.links import SCORES
from ists.pairs import Pair

VERSION = "1.23.2"

_LABELS = "".join(f'<Relation value="{label}"/>' for label in (*SCORES, *range(6)))
_SENTENCE = '<Labels name="chunks{0}" toName="sentence{0}"><Label value="Chunk"/></Labels><Text name="sentence{0}" value="$sentence{0}"/>'  # noqa: E501
_INTERFACE = (
    f'<View><Relations choice="multiple">{_LABELS}</Relations>{_SENTENCE.format(1)}{_SENTENCE.format(2)}</View>'
)
_NO_CALLS_OUT = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


def measure(folder: Path, workload: Workload, environment: Path | None) -> dict[str, float]:
    with _running(folder, environment or _install()) as client:
        tasks = [_task(pair) for pair in workload.half_annotated()]
        suggested = [
            {**task, "predictions": [{"model_version": "default", "score": 0.9, "result": _result(pair)}]}
            for task, pair in zip(tasks, workload.truths(), strict=True)
        ]
        project, with_suggestions = _import(client, "suggested.json", json.dumps(suggested), workload)
        client.call("PATCH", project, json={"model_version": "default"})

        exports: list[bytes] = []
        export = median_of_three(lambda: exports.append(client.fetch(f"{project}export?exportType=JSON")))
        assert len(json.loads(exports[-1])) == workload.annotated

        task = client.call("GET", project + "next/")

        def submit() -> None:
            nonlocal task
            client.call(
                "POST", f"/api/tasks/{task['id']}/annotations/", json={"result": task["predictions"][0]["result"]}
            )
            task = client.call("GET", project + "next/")

        return {
            SUBMIT: workload.time_submissions(submit),
            IMPORT: _import(client, "pairs.json", json.dumps(tasks), workload)[1],
            IMPORT_RAW: _import(client, "pairs.csv", workload.csv(), workload)[1],
            EXPORT: export,
            "Import with the suggestions in the file too": with_suggestions,
        }


def _import(client: Client, name: str, content: str, workload: Workload) -> tuple[str, float]:
    project = client.call("POST", "/api/projects/", json={"title": name, "label_config": _INTERFACE})
    path, file = f"/api/projects/{project['id']}/", (name, content.encode())
    took = seconds(lambda: client.call("POST", path + "import", files={"file": file}))
    assert client.call("GET", path)["task_number"] == workload.pairs
    return path, took


def _task(pair: Pair) -> dict[str, Any]:
    data = {"sentence1": " ".join(pair.tokens1), "sentence2": " ".join(pair.tokens2)}
    return {"data": data, "annotations": [{"result": _result(pair)}] if pair.links else []}


def _result(pair: Pair) -> list[dict[str, Any]]:
    result = []
    for number, link in enumerate(pair.links or ()):
        result += [_span(f"s{number}", 1, pair.tokens1, link.source), _span(f"t{number}", 2, pair.tokens2, link.target)]
        labels = [link.type, f"{link.score:g}"]
        result.append({"type": "relation", "from_id": f"s{number}", "to_id": f"t{number}", "labels": labels})
    return result


def _span(name: str, sentence: int, tokens: tuple[str, ...], chunk: tuple[int, ...]) -> dict[str, Any]:
    start, text = sum(len(token) + 1 for token in tokens[: chunk[0]]), " ".join(tokens[index] for index in chunk)
    value = {"start": start, "end": start + len(text), "text": text, "labels": ["Chunk"]}
    return {
        "id": name,
        "type": "labels",
        "from_name": f"chunks{sentence}",
        "to_name": f"sentence{sentence}",
        "value": value,
    }


def _install() -> Path:
    environment = user_cache_path("ligature") / f"label-studio-{VERSION}"
    if not (environment / "installed").exists():
        print(f"Installing Label Studio into {environment}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin" / "pip", "install", "--quiet", f"label-studio=={VERSION}"], check=True)
        (environment / "installed").touch()
    return environment


@contextmanager
def _running(folder: Path, environment: Path) -> Iterator[Client]:
    folder.mkdir()
    port, token, log = free_port(), secrets.token_hex(20), folder / "log"
    command = [str(environment.absolute() / "bin" / "label-studio"), "start", f"--data-dir={folder}", f"--port={port}"]
    command += ["--internal-host=127.0.0.1", "--no-browser", "--enable-legacy-api-token", f"--user-token={token}"]
    command += ["--username=benchmark@example.org", f"--password={secrets.token_hex(10)}"]
    settings = {"PATH": os.environ["PATH"], "HOME": str(folder), **_NO_CALLS_OUT}
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, env=settings, stdout=output, stderr=output)
    client = Client(f"http://127.0.0.1:{port}", token)

    def answers() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"Label Studio did not start:\n{log.read_text()}")
        with suppress(requests.ConnectionError):
            return client.send_to("GET", "/api/projects/").ok
        return False

    try:
        wait_for(answers, "Label Studio to start", 900)
        yield client
    finally:
        process.kill()
        process.wait()
