"""Makes a small installation with a released checkout's own code, and keeps what the upgrade tests need of it.

    .venv/bin/python -m tests.releases.make CHECKOUT FOLDER

Its sentences are made up and its accounts are scripted. It needs PostgreSQL's server programs.
"""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.server import CHECKOUT, Client, Server, free_port, wait_for
from tests.stack.graph import write_conceptnet
from tests.stack.main_job import ended_jobs

PASSWORD = "correct horse staple"
ROLES = {"lead": "manager", "judge": "adjudicator", "first": "annotator", "second": "annotator"}
ANIMALS = ("heron", "badger", "otter", "lynx", "stork", "marten", "hare", "crane", "vole", "newt", "swift", "wren")
CHUNKS = {"chunks1": [0, 3, 4], "chunks2": [0, 2, 3]}
ANIMAL = {"source": [0, 1, 2], "target": [0, 1], "type": "SPE1", "score": 4}
WAITS = {"source": [3], "target": [2], "type": "EQUI", "score": 5}
PLACE = {"source": [4, 5, 6], "target": [3, 4, 5], "type": "SIMI", "score": 3}
ALL = [ANIMAL, WAITS, PLACE]
IMPORTED = """<sentence id="w1" status="">
// Old bridge shuts for repairs
// Bridge closes
<alignment>
1 2 <==> 1 // SPE1 // 4 // Old bridge <==> Bridge
3 <==> 2 // EQUI // 5 // shuts <==> closes
4 5 <==> 0 // NOALI // NIL // for repairs <==> -not aligned-
</alignment>
</sentence>
"""


class Member(Client):
    def next(self, project):
        return self.call("POST", project + "next/", json={})["annotation"]

    def save(self, task, links, submit=True, **chunks):
        body = {**CHUNKS, **chunks, "links": links, "base": task["revision"], "submit": submit, "seconds": 9}
        task["revision"] = self.call("POST", f"/api/annotations/{task['id']}/revisions/", json=body)["revision"]
        return task

    def act(self, task, action, method="POST", **body):
        return self.call(method, f"/api/annotations/{task['id']}/{action}/", json=body)

    def on_pair(self, task, action, method="PUT", **body):
        pair = f"/api/pairs/{task['pair']['id']}/"
        return self.call(method, f"{pair}{action}/", json={"base": self.call("GET", pair)["version"], **body})


def gather_team(admin, project):
    team = {}
    for name, role in ROLES.items():
        path = admin.call("POST", project + "invitations/", json={"role": role})["url"].removeprefix(admin.url)
        team[name] = member = Member(admin.url)
        member.send_to("GET", path)
        member.send_to("POST", path, data={"username": name, "password1": PASSWORD, "password2": PASSWORD})
    return team


def annotate(project, lead, judge, first, second):
    """Each step leaves one pair, in the order of ANIMALS."""

    def both(one, other, **chunks):
        return first.save(first.next(project), one), second.save(second.next(project), other, **chunks)

    lead.call("PATCH", project, json={"overlap_percent": 100, "blind_percent": 100})
    both(ALL, ALL)  # 1: blind and agreed
    both(ALL, ALL, chunks1=[0, 1, 3, 4])  # 2: agreed on the links alone
    both(ALL, [ANIMAL])  # 3: disputed
    task, _ = both([WAITS], [ANIMAL, PLACE])  # 4: adjudicated
    judge.on_pair(task, "gold", **CHUNKS, links=ALL)
    _, task = both([ANIMAL], [WAITS])  # 5: agreed only once the answer was sent
    lead.act(task, "send-back", text="Link the animals, and nothing else.")
    second.save(task, [ANIMAL])

    lead.call("PATCH", project, json={"overlap_percent": 0, "blind_percent": 0})
    task = first.save(first.next(project), ALL)  # 6: assisted, flagged and discussed
    first.act(task, "flag", "PUT", flagged=True)
    first.act(task, "comments", text="Is a <b>marten</b> a creature?")
    lead.act(task, "comments", text="Yes. Naïve questions are welcome 🙂")
    task = second.next(project)  # 7: suggested again on other chunks, and submitted as suggested then
    job = second.act(task, "suggest", chunks1=[0, 1, 3, 4], chunks2=[0, 2, 3])
    again = wait_for(lambda: second.call("GET", f"/api/jobs/{job['id']}/")["result"], "the new suggestion")
    second.save(task, again["links"], chunks1=again["chunks1"], chunks2=again["chunks2"])
    lead.on_pair(first.save(first.next(project), ALL), "excluded", excluded=True)  # 8: excluded
    task = first.save(first.next(project), ALL)  # 9: replaced, and then annotated again
    lead.on_pair(task, "text", "POST", text1="A small vole waits by the stream", text2=task["pair"]["text2"])
    ended_jobs(lead, project)
    first.save(first.next(project), ALL)
    second.act(second.next(project), "skip")  # 10: skipped, and then someone's draft
    return first.save(first.next(project), [WAITS], submit=False)


def fill(server, folder):
    with server:
        admin = server.client()
        settings = {"name": "Wildlife", "aligner": "imatch", "guidelines": "Link the animals first.\nThen the rest."}
        project = f"/api/projects/{admin.call('POST', '/api/projects/', json=settings)['id']}/"
        team = gather_team(admin, project)
        lead = team["lead"]
        server.run("import_knowledge", write_conceptnet(folder))
        lead.call("POST", project + "edges/", json={"start": "otter", "relation": "IsA", "end": "creature"})
        lead.call("POST", project + "edges/", json={"start": "heron", "relation": "IsA", "end": "bird", "muted": True})
        rows = "".join(
            f"A small {animal} waits by the river,A creature waits near a pond,{animal}\n" for animal in ANIMALS
        )
        lead.call("POST", project + "import/", files={"files": ("pairs.csv", "sentence1,sentence2,topic\n" + rows)})
        ended_jobs(lead, project)
        draft = annotate(project, **team)
        lead.call("POST", project + "import/", files={"files": ("old.wa", IMPORTED)}, data={"gold": True})
        run = lead.call("POST", project + "retrainings/")
        ended_jobs(lead, project)
        version = lead.call("GET", f"/api/retrainings/{run['id']}/")["version"]
        lead.call("POST", f"/api/versions/{version['id']}/promote/")
        lead.call("POST", project + "audit/")
        ended_jobs(lead, project)
        secrets = {
            "token": lead.call("POST", "/api/tokens/", json={"name": "nightly export"})["secret"],
            "invitation": lead.call("POST", project + "invitations/", json={"role": "annotator"})["url"].split("/")[-2],
        }
    # With no worker, these stay queued.
    server.start("serve")
    try:
        for action in ("suggest/", "retrainings/", "audit/"):
            lead.call("POST", project + action)
        lead.call("POST", project + "align/", json={"pairs": [{"text1": "A heron waits", "text2": "A bird waits"}]})
        team["first"].act(draft, "suggest", **CHUNKS)
        paths = [project + end for end in ("", "people/", "edges/", "jobs/", "model/", "versions/", "retrainings/")]
        paths += [project + end for end in ("pairs/", "findings/", "knowledge/?term=dawn")]
        pairs = lead.call("GET", project + "pairs/")["results"]
        paths += [f"/api/pairs/{pair['id']}/" for pair in pairs]
        return {**secrets, "answers": {path: lead.call("GET", path) for path in paths}}
    finally:
        server.stop()


def dump_postgres(checkout, scratch, backup):
    script = CHECKOUT / "scripts" / "postgres"
    environment = {**os.environ, "LIGATURE_POSTGRES_PORT": str(free_port())}
    url = subprocess.check_output([script, "start"], env=environment, text=True).strip().partition("=")[2]
    try:
        released(checkout, scratch / "postgres", DATABASE_URL=url).run("restore", backup)
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--no-privileges", "--inserts", url], text=True)
    finally:
        subprocess.check_call([script, "stop"], env=environment)
    return "".join(
        line for line in dump.splitlines(keepends=True) if not line.startswith(("\\restrict", "\\unrestrict"))
    )


def released(checkout, folder, **settings):
    return Server(
        folder, {"PYTHONPATH": str(checkout), **settings}, program=[sys.executable, str(checkout / "manage.py")]
    )


def main(checkout, target):
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        server = released(checkout, scratch / "sqlite")
        (target / "known.json").write_text(json.dumps(fill(server, scratch), indent=1, ensure_ascii=False) + "\n")
        for file_format in ("semeval", "jsonl", "links"):
            server.run("export_gold", "Wildlife", "--format", file_format, "-o", scratch / "gold")
        with ZipFile(target / "gold.zip", "w", ZIP_DEFLATED) as archive:
            for path in sorted((scratch / "gold").iterdir()):
                archive.write(path, path.name)
        server.python("from django.contrib.sessions.models import Session; Session.objects.all().delete()")
        server.run("backup", target / "backup.zip")
        with closing(sqlite3.connect(server.home / "ligature.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(scratch / "copy")])
        (target / "ligature.sqlite3.gz").write_bytes(gzip.compress((scratch / "copy").read_bytes()))
        dump = dump_postgres(checkout, scratch, target / "backup.zip")
        (target / "postgres.sql.gz").write_bytes(gzip.compress(dump.encode()))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
