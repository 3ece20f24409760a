"""Retraining on a running installation: the admin in Chromium, the scheduler, and the real workers."""

import io
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from benchmarks.server import wait_for
from ists.reading import read_pairs
from tests.annotate.learning.small_model import easy_gold, train_beginner, written
from tests.stack.main_job import ended_jobs, new_project

TRAINING_MS = 600_000


@pytest.fixture
def page(chromium, server):
    """Signed in as the administrator. No script may fail."""
    context = chromium.new_context(base_url=server.url)
    context.add_cookies([{"name": c.name, "value": c.value, "url": server.url} for c in server.client().cookies])
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))
    yield page
    context.close()
    assert errors == []


def upload(client, project, path, **options):
    client.call("POST", project + "import/", files={"files": (path.name, path.read_bytes())}, data=options)


def test_the_admins_button_trains_a_version_whose_suggestions_reach_the_editor(server, page, tmp_path):
    client = server.client()
    project = new_project(client, "Learning")
    client.call("PUT", project + "quick-learning/", json={"on": False})  # A round would race for the next version.
    server.run("add_model", "Learning", train_beginner(tmp_path / "beginner"))
    *gold, first, second = easy_gold(152)
    unfinished = written([first.without_links(), second.without_links()], tmp_path, "open")
    upload(client, project, written(gold, tmp_path, "gold"), gold="true")
    upload(client, project, unfinished)
    ended_jobs(client, project)
    opened = client.call("POST", project + "next/", json={})["annotation"]
    assert not {"SPE1", "EQUI", "REL"} <= {link["type"] for link in opened["suggestion"]["links"]}

    page.goto("/admin/projects/project/?q=Learning")
    page.get_by_role("button", name="Retrain now").click()
    expect(page.locator("#run")).to_contain_text("Done.", timeout=TRAINING_MS)
    expect(page.locator("#run").get_by_role("status")).to_contain_text("default-v2 was promoted")
    expect(page.get_by_role("img", name="Loss")).to_contain_text("Training the chunker")

    ended_jobs(client, project)
    assert client.call("GET", f"/api/annotations/{opened['id']}/")["suggestion"] == opened["suggestion"]
    client.call("POST", f"/api/annotations/{opened['id']}/skip/")
    with page.expect_response("**/next/") as answer:
        page.goto(project.removeprefix("/api") + "annotate/")
    assert answer.value.json()["annotation"]["suggestion"]["model"] == "default-v2"
    for label in ("SPE1", "EQUI", "REL"):
        expect(page.locator("#board .link").filter(has_text=label)).to_have_count(1)

    version = client.call("GET", project + "model/")["live"]["version"]
    ZipFile(io.BytesIO(client.send_to("GET", f"/api/versions/{version['id']}/download/").content)).extractall(tmp_path)
    server.run("align", unfinished, "-o", tmp_path / "out.wa", "--model", tmp_path / "default-v2")
    assert {link.meaning for link in next(read_pairs([tmp_path / "out.wa"])).links} == {k.meaning for k in first.links}


def test_the_scheduler_starts_a_run_at_the_time_set_in_the_admin(server, page, tmp_path):
    client = server.client()
    project = new_project(client, "Scheduled")
    upload(client, project, written(easy_gold(50), tmp_path, "gold"), gold="true")
    page.goto("/admin/learning/schedule/")
    page.get_by_role("link", name="Retrain projects that have new gold").click()
    form = page.url
    expect(page.get_by_label("At these times")).to_have_value("0 3 * * *")
    expect(page.get_by_label("New gold pairs")).to_have_value("50")
    page.select_option("[name=project]", label="Scheduled")
    page.fill("[name=cron]", "")
    page.fill("[name=every]", "2")
    page.select_option("[name=period]", "seconds")
    page.click("[name=_save]")
    client.call("PATCH", project, json={"name": "Renamed since"})

    try:
        [run] = wait_for(lambda: client.call("GET", project + "retrainings/")["results"], "the scheduler's run")
        job = f"/api/jobs/{run['job']['id']}/"
        wait_for(lambda: "Training on 40 pairs" in client.call("GET", job)["log"], "the worker to take it up")
    finally:
        page.goto(form)
        page.uncheck("[name=enabled]")
        page.click("[name=_save]")
    assert run["scheduled"]
    expect(page.locator(".field-last_run")).to_contain_text(f"Run {run['id']} of Renamed since")
    page.goto(f"/admin/learning/retraining/{run['id']}/change/")
    page.get_by_role("button", name="Cancel the run").click()
    expect(page.locator("#run")).to_contain_text("Cancelled by admin.")
