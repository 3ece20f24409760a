"""Word links and a lab's own scheme in Chromium, from a new project to a retrained model, on `./run start`."""

import json
import zipfile

import pytest

from benchmarks.server import Client
from tests.annotate.editor.driving import Tab
from tests.stack.crowd import enrol
from tests.stack.main_job import ended_jobs


class Lead:
    """The administrator in a browser. A colleague, who accepts what is suggested, works through the API."""

    def __init__(self, server, chromium):
        self.server, self.client = server, server.client()
        self.page = chromium.new_page(base_url=server.url)
        self.page.set_default_timeout(300_000)
        self.page.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": server.url} for c in self.client.cookies]
        )
        self.tab = Tab(self.page, "/projects/new/")

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()

    def create(self, name, **choices):
        for label, value in {"Name": name, "Blind pairs": "0", "Overlap": "100"}.items():
            self.page.get_by_label(label).fill(value)
        for field, value in choices.items():
            self.tab(f"[name={field}]").select_option(value)
        self.press("Create project")
        self.home = self.page.url
        self.api = "/api" + self.home.removeprefix(self.server.url)

    def upload(self, row):
        table = f"sentence1,sentence2\n{row}\n".encode()
        self.page.goto(self.home)
        self.page.get_by_label("Files").set_input_files({"name": "pairs.csv", "mimeType": "text/csv", "buffer": table})
        self.press("Upload and preview"), self.press("Import")
        self.open_editor()

    def open_editor(self):
        self.page.goto(self.home + "annotate/")
        self.tab("#board .chunk").first.wait_for()

    def colleague_submits(self, label):
        colleague = Client(self.server.url, *enrol(self.server, self.api, 1))
        task = colleague.call("POST", self.api + "next/", json={})["annotation"]
        work = {
            "chunks1": task["chunks1"],
            "chunks2": task["chunks2"],
            "links": [x | {"type": label} for x in task["links"]],
        }
        colleague.call("POST", f"/api/annotations/{task['id']}/revisions/", json={**work, "base": 0, "submit": True})

    def adjudicate(self, keys):
        self.page.goto(self.home + "adjudicate/")
        self.tab.on_pair("1").press(keys).says("No pair is in dispute")

    def download(self, link):
        self.page.goto(self.home)
        with self.page.expect_download() as download:
            self.press(link, "link")
        return download.value.path()

    def retrain_and_promote(self):
        self.page.goto(self.home + "models/")
        self.press("Retrain now")
        assert {(job["state"], job["problem"]) for job in ended_jobs(self.client, self.api)} == {("done", "")}
        self.page.reload()
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.press("Promote")
        self.tab.says("multilingual-v1 is live")


@pytest.fixture
def lead(server, chromium):
    return Lead(server, chromium)


def test_english_and_spanish_words(lead):
    lead.create("Palabras", scheme="words", language2="es")
    lead.upload("The white house.,La casa blanca.")
    lead.tab.press("w").says("white sure blanca").press("x r f Enter").says("No pairs are left").saved()
    lead.colleague_submits("sure")
    lead.adjudicate("6 7 Enter")
    with zipfile.ZipFile(lead.download("Download zip")) as archive:
        assert archive.read("Palabras.pharaoh") == b"0-0 1p2 2-1 3-3\n"
        assert archive.read("Palabras.src-tgt") == b"The white house . ||| La casa blanca .\n"
    lead.retrain_and_promote()


def test_a_scheme_of_its_own(lead):
    lead.create("Revisions", scheme="edits")
    lead.page.goto(lead.home + "scheme/")
    lead.page.get_by_label("Name of label 2").fill("verb agreement")
    lead.press("Add a label")
    lead.page.get_by_label("Name of label 8").fill("hedge")
    lead.press("Save the scheme")
    lead.tab.says("Saved.")
    lead.upload("The results shows a clear gain.,The results show a clear gain in some cases.")
    lead.tab.says("shows no label show").press("x / h e d Enter").says("hedge in some cases").press("Enter")
    lead.tab.says("No pairs are left").saved()
    lead.colleague_submits("content")
    lead.adjudicate("6 6 Enter")
    links = json.loads(lead.download("Download").read_text())["links"]
    assert sorted((x["source"], x["target"], x["type"]) for x in links) == [
        ([], [6, 7, 8], "hedge"),
        ([2], [2], "verb agreement"),
    ]
    lead.retrain_and_promote()
    lead.upload("The data suggests a loss.,The data suggest a loss.")
    lead.tab.says("suggests verb agreement suggest")
