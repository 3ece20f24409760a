"""Annotators who keep working through faults, and remember what the server acknowledged."""

import json
import random
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import requests

from benchmarks.server import Client, wait_for

_ENROL = """
import json
from django.contrib.auth.models import User
from annotate.accounts.tokens import issue_token
from annotate.projects.models import Membership
users = [User.objects.create_user(f"crowd-{project}-{{number}}") for number in range({size})]
Membership.objects.bulk_create(Membership(project_id={project}, user=user) for user in users)
print(json.dumps([issue_token(user=user, name="test")[1] for user in users]))
"""
_STORED = """
import json
from annotate.projects.models import Pair
from annotate.review.models import Revision
saves = Revision.objects.filter(annotation__project={project}).values_list("annotation", "number", "submitted", "links")
print(json.dumps([list(saves), list(Pair.objects.filter(project={project}).values_list("pk", "planned"))]))
"""


def enrol(server, project, size):
    """The API tokens of so many new annotators."""
    return json.loads(server.python(_ENROL.format(project=project.split("/")[-2], size=size)))


class Stopped(Exception):
    pass


class Crowd:
    def __init__(self, server, project, size):
        self.server, self.project = server, project.split("/")[-2]
        self.tokens = enrol(server, project, size)
        #: (annotation, revision number, submitted, the link's type and score)
        self.acknowledged = []
        self.given_to = defaultdict(set)
        self._stop = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self.tokens))
        self._people = [self._pool.submit(self._annotate, token) for token in self.tokens]
        return self

    def __exit__(self, *exception):
        self._stop.set()
        self._pool.shutdown()
        for person in self._people:
            person.result()

    def works_on(self):
        """Wait for about two more saves from each."""
        wanted = len(self.acknowledged) + 2 * len(self.tokens)
        wait_for(lambda: len(self.acknowledged) >= wanted or any(each.done() for each in self._people), "more saves")

    def stored(self):
        """The saves in the database, in the form of `acknowledged`, and how many people each pair should go to."""
        saves, planned = json.loads(self.server.python(_STORED.format(project=self.project)))
        labels = [next((link["type"], link["score"]) for link in save[3] if link["type"] != "NOALI") for save in saves]
        return [(*save[:3], *label) for save, label in zip(saves, labels, strict=True)], dict(planned)

    def _annotate(self, token):
        rng = random.Random(self.tokens.index(token))
        with suppress(Stopped), Client(self.server.url, token) as client:
            while True:
                task = self._post(client, f"/api/projects/{self.project}/next/", {"unsuggested": True})["annotation"]
                if task:
                    self.given_to[task["pair"]["id"]].add(token)
                    self._edit(client, task, rng)
                else:
                    self._pause(1)

    def _edit(self, client, task, rng):
        sides = {
            "source": list(range(len(task["pair"]["tokens1"]))),
            "target": list(range(len(task["pair"]["tokens2"]))),
        }
        for base, score in enumerate(rng.sample([1, 2, 3, 4], 3)):
            self._pause(rng.uniform(0.5, 1.5))
            link = {**sides, "type": rng.choice(["SIMI", "REL"]), "score": score}
            save = {"chunks1": [0], "chunks2": [0], "links": [link], "base": base, "submit": base == 2}
            saved = self._post(client, f"/api/annotations/{task['id']}/revisions/", save)
            self.acknowledged.append((task["id"], saved["revision"], save["submit"], link["type"], score))

    def _post(self, client, path, body):
        """Like the editor, send it again until there is an answer. A refusal fails the test."""
        while True:
            with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                response = client.send_to("POST", path, json=body)
                if response.status_code < 500:
                    assert response.ok, response.text
                    return response.json()
            self._pause(0.5)

    def _pause(self, seconds):
        if self._stop.wait(seconds):
            raise Stopped
