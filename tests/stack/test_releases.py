"""What each release stored opens whole today. `tests/releases/make.py` made it, with that release's own code."""

import gzip
import json
import os
import sqlite3
import subprocess
import uuid
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from benchmarks.server import Client, Server
from tests.releases.make import ALL, ANIMAL, PASSWORD, WAITS, Member
from tests.stack.main_job import ended_jobs

RELEASE = Path(__file__).parents[1] / "releases" / "1"
KNOWN = json.loads((RELEASE / "known.json").read_text())
PROJECT = "/api/projects/2/"


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def settings_for_database(request):
    if request.param == "SQLite":
        yield {}
        return
    if not (server := os.environ.get("LIGATURE_TEST_DATABASE_URL")):
        pytest.skip('LIGATURE_TEST_DATABASE_URL is not set; eval "$(scripts/postgres start)" sets it')
    name = f"release_{uuid.uuid4().hex}"
    psql(server, f"CREATE DATABASE {name}")
    yield {"DATABASE_URL": f"{server.rpartition('/')[0]}/{name}"}
    psql(server, f"DROP DATABASE {name} WITH (FORCE)")


def psql(url, script):
    subprocess.run(
        ["psql", "-q", "-v", "ON_ERROR_STOP=1", url], input=script, text=True, check=True, capture_output=True
    )


def as_it_was_left(server):
    server.home.mkdir()
    with ZipFile(RELEASE / "backup.zip") as archive:
        archive.extractall(
            server.home, [name for name in archive.namelist() if name.startswith(("files/", "knowledge"))]
        )
    if url := server.environment.get("DATABASE_URL"):
        psql(url, gzip.decompress((RELEASE / "postgres.sql.gz").read_bytes()).decode())
    else:
        (server.home / "ligature.sqlite3").write_bytes(gzip.decompress((RELEASE / "ligature.sqlite3.gz").read_bytes()))


def from_its_backup(server):
    server.run("restore", RELEASE / "backup.zip")


def lost(known, now, path=""):
    """Where `now` fails to say what `known` said. It may say more."""
    if isinstance(known, dict) and isinstance(now, dict):
        return [fault for key in known for fault in lost(known[key], now.get(key, "absent"), f"{path}/{key}")]
    if isinstance(known, list) and isinstance(now, list) and len(known) == len(now):
        return [fault for at, both in enumerate(zip(known, now, strict=True)) for fault in lost(*both, f"{path}/{at}")]
    return [] if known == now else [(path, known, now)]


def check_gold(server):
    for file_format in ("semeval", "jsonl", "links"):
        server.run("export_gold", "Wildlife", "--format", file_format, "-o", "gold")
    with ZipFile(RELEASE / "gold.zip") as archive:
        for name in archive.namelist():
            known, now = archive.read(name).decode(), (server.folder / "gold" / name).read_bytes().decode()
            if name.endswith(".jsonl"):
                assert lost(*([*map(json.loads, text.splitlines())] for text in (known, now))) == []
            else:
                assert now.replace("derived-chunks", "").replace("\t \t", "") == known


def check_figures(lead):
    blind, _, model_chunks = lead.call("GET", PROJECT + "dashboard/")["agreement"]
    assert (blind["pairs"], model_chunks["pairs"]) == (0, 5)
    # The five pairs as first submitted. By the metric, the animals weigh 2, the verbs 1 and the places 3.
    agreed, first, second = 6 + 6 + 2, 6 + 6 + 6 + 1 + 2, 6 + 6 + 2 + 5 + 1
    assert model_chunks["f1"]["type_score"] == pytest.approx(2 * agreed / (first + second))
    assert model_chunks["chunk_f1"] == pytest.approx(58 / 61)
    assert sum(cell["links"] for cell in model_chunks["confusion"]) == model_chunks["links"] > 0
    people = {each["username"]: each["effort"] for each in lead.call("GET", PROJECT + "dashboard/")["people"]}
    assert people["second"]["acceptance"]["pair_share"] == 0  # They took a second suggestion.


@pytest.mark.parametrize("fill", [as_it_was_left, from_its_backup])
def test_it_opens_whole_and_exports_the_same_gold(tmp_path, settings_for_database, fill):
    server = Server(tmp_path, settings_for_database)
    fill(server)
    server.start("serve")
    try:
        lead = Client(server.url, KNOWN["token"])
        faults = [
            fault for path, known in KNOWN["answers"].items() for fault in lost(known, lead.call("GET", path), path)
        ]
        assert faults == []
        check_gold(server)
        check_figures(lead)
        first = Member(server.url).sign_in("first", PASSWORD)
        draft = first.next(PROJECT)
        assert (draft["pair"]["key"], [link["type"] for link in draft["links"]]) == ("10", [WAITS["type"]])
        mine = {each["key"]: each for each in first.call("GET", PROJECT + "annotations/")["results"]}
        first.save(first.call("GET", f"/api/annotations/{mine['4']['id']}/"), [ANIMAL])
        [adjudicated] = lead.call("GET", PROJECT + "pairs/?revised=true")["results"]
        assert len(lead.call("GET", f"/api/pairs/{adjudicated['id']}/")["gold"]["links"]) == len(ALL)
        check_figures(lead)
    finally:
        server.stop()


def test_start_keeps_a_copy_and_runs_the_jobs_that_were_queued(tmp_path):
    server = Server(tmp_path)
    as_it_was_left(server)
    with closing(sqlite3.connect(server.home / "ligature.sqlite3")) as database, database:
        database.execute("UPDATE projects_invitation SET expires = '2999-01-01'")
        before = list(database.iterdump())
    with server:
        lead = Client(server.url, KNOWN["token"])
        assert {job["state"] for job in ended_jobs(lead, PROJECT)} == {"done"}
        assert b"Join Wildlife" in Client(server.url).fetch(f"/join/{KNOWN['invitation']}/")
        assert Member(server.url).sign_in("second", PASSWORD).next(PROJECT)["suggestion"]["model"] == "imatch-v1"
    states = server.python("from annotate.jobs.models import Job; print(*{job.state for job in Job.objects.all()})")
    assert states == "done"
    schedules = "from annotate.learning.models import Schedule as S; from annotate.learning.schedules import *"
    assert (
        server.python(f"{schedules}; print(*[(next_run(s).hour, problems(s)) for s in S.objects.all()])") == "(3, [])"
    )
    [copy] = (server.home / "before-upgrade").iterdir()
    assert str(copy) in server.log.read_text()
    with closing(sqlite3.connect(copy)) as database:
        assert list(database.iterdump()) == before
