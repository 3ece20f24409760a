"""Gold to release, and releases as a manager gets them through the API."""

import io
import json
from zipfile import ZipFile

from annotate.jobs.runs import work
from annotate.projects.models import Pair
from annotate.review.models import Gold
from annotate.review.state import settle
from ists.splits import SPLITS
from ists.tokens import tokenise
from tests.annotate.team import link, publish


def apart(count, start=0):
    return [(f"Boat {n} sails.", f"Ship {n} leaves.") for n in range(start, start + count)]


def add_gold(project, texts, links=None, **fields):
    pairs = [Pair(text1=a, text2=b, tokens1=tokenise(a), tokens2=tokenise(b), **fields) for a, b in texts]
    return [make_gold(pair, links) for pair in publish(project, pairs)]


def make_gold(pair, links=None):
    chunks = {"chunks1": [*range(len(pair.tokens1))], "chunks2": [*range(len(pair.tokens2))]}
    Gold.objects.create(pair=pair, origin="imported", links=links or [link([0], [0])], **chunks)
    settle(pair)
    return pair


class Publisher:
    def __init__(self, manager):
        self.manager, self.route = manager, f"/api/projects/{manager.project.pk}/releases/"

    def ask(self, **options):
        return self.manager.post(self.route, {"licence": "cc-by-4.0", **options})

    def run(self, **options):
        """The job, once it has ended."""
        response = self.ask(**options)
        assert response.status_code == 202, response.content
        work("imports")
        return self.manager.get(f"/api/jobs/{response.json()['id']}/").json()

    def __call__(self, **options):
        job = self.run(**options)
        assert job["state"] == "done", job["problem"]
        return Released(self.manager, job["result"]["release"])


class Released:
    def __init__(self, manager, release_id):
        self.manager, self.route = manager, f"/api/releases/{release_id}/"
        self.said = manager.get(self.route).json()
        self.zip = self.download().getvalue()
        with ZipFile(io.BytesIO(self.zip)) as archive:
            self.files = {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}
            self.names = archive.namelist()
        self.card = self.files["README.md"]

    def download(self):
        return self.manager.get(f"{self.route}download/", HTTP_ACCEPT="application/zip")

    def records(self, path):
        return [json.loads(line) for line in self.files.get(path, "").split("\n")[:-1]]

    def splits(self, key="id"):
        return {record[key]: split for split in SPLITS for record in self.records(f"gold/{split}.jsonl")}

    def unpack(self, folder):
        ZipFile(io.BytesIO(self.zip)).extractall(folder)
        return folder / self.names[0].partition("/")[0]

    @property
    def everything(self):
        return "\n".join([*self.names, *self.files.values()]).lower()
