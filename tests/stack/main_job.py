"""The main job over HTTP, for each way of installing and running Ligature."""

import io
from zipfile import ZipFile

from benchmarks.server import wait_for
from benchmarks.web_workload import Workload


def new_project(client, name, pairs=0, **settings):
    """The project's path in the API."""
    project = client.call("POST", "/api/projects/", json={"name": name, "blind_percent": 0, **settings})
    path = f"/api/projects/{project['id']}/"
    if pairs:
        client.call("POST", path + "import/", files={"files": ("pairs.csv", Workload(pairs).csv())})
    return path


def jobs(client, project):
    return client.call("GET", project + "jobs/")["results"]


def ended_jobs(client, project):
    def ended():
        listed = jobs(client, project)
        return all(job["state"] not in ("queued", "running") for job in listed) and listed

    return wait_for(ended, f"the jobs of {project} to end", 400)


def do_main_job(client, name, **settings):
    """Import three pairs, accept the first suggestion, and find that pair alone in the export."""
    project = new_project(client, name, pairs=3, **settings)
    assert [(job["state"], job["problem"]) for job in ended_jobs(client, project)] == [("done", "")] * 2
    task = client.call("POST", project + "next/", json={})["annotation"]
    assert any(link["type"] != "NOALI" for link in task["suggestion"]["links"])
    work = {name: task[name] for name in ("chunks1", "chunks2", "links")}
    client.call("POST", f"/api/annotations/{task['id']}/revisions/", json={**work, "base": 0, "submit": True})
    gold = exported(client, project, f"{name}.wa")
    assert gold.count("<sentence ") == 1
    assert " ".join(task["pair"]["tokens1"]) in gold
    return project


def exported(client, project, name):
    with ZipFile(io.BytesIO(client.fetch(project + "export/"))) as archive:
        return archive.read(name).decode()
