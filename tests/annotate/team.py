"""A small project and the people around it, who act through the API as the editor does."""

import json

from django.contrib.auth.models import User
from rest_framework.test import APIClient

from annotate.projects.duplicates import digest
from annotate.projects.models import Membership, Pair, Project
from annotate.suggestions.models import Suggestion

PASSWORD = "correct horse staple"
CHUNKS = {"chunks1": [0, 2, 3], "chunks2": [0, 3, 4]}


def link(source, target, type="EQUI", score=5, modifiers=()):
    return {"source": source, "target": target, "type": type, "score": score, "modifiers": list(modifiers)}


#: For "[A dog] [runs] [in park N]" and "[A brown dog] [sprints] [outside]".
DOG = link([0, 1], [0, 1, 2], "SPE2", 4)
RUNS = link([2], [3])
PARK = link([3, 4, 5], [4], "SPE1", 3)
SUGGESTED = [DOG, RUNS]


def publish(project, pairs):
    """Store unsaved pairs as the project's next batch."""
    batch = project.batches.create(number=project.batches.count() + 1, name="pairs.csv", files=["pairs.csv"])
    for position, pair in enumerate(pairs, project.last_position + 1):
        pair.project, pair.batch, pair.position, pair.key = project, batch, position, pair.key or str(position)
        pair.digest = digest(pair.text1, pair.text2)
    Pair.objects.bulk_create(pairs)
    project.size += len(pairs)
    project.last_position += len(pairs)
    project.save(update_fields=["size", "last_position"])
    return pairs


def add_pairs(project, count, suggested=True, chunked=True):
    fields = {**(CHUNKS if chunked else {}), **({"suggested_by": "default#0", "confidence": 0.5} if suggested else {})}
    texts = [
        (f"A dog runs in park {project.last_position + n}", "A brown dog sprints outside") for n in range(1, count + 1)
    ]
    pairs = publish(project, [Pair(text1=a, text2=b, tokens1=a.split(), tokens2=b.split(), **fields) for a, b in texts])
    links = [{**each, "confidence": 0.7, "alternatives": [], "evidence": []} for each in SUGGESTED]
    for pair in pairs if suggested else ():
        Suggestion.objects.create(pair=pair, model="default", confidence=0.5, links=links, **CHUNKS)
    return pairs


def configure(project, **settings):
    Project.objects.filter(pk=project.pk).update(**settings)
    project.refresh_from_db()


class Person(APIClient):
    """A signed-in client, for pages as well as the API."""

    def __init__(self, name, project, role=None, **flags):
        super().__init__()
        self.project = project
        self.user = User.objects.create_user(name, password=PASSWORD, **flags)
        if role:
            Membership.objects.create(project=project, user=self.user, role=role)
        self.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    def ask(self, **options):
        return self.post(f"/api/projects/{self.project.pk}/next/", options).json()

    def next(self, **options):
        return self.ask(**options)["annotation"]

    def read(self, task):
        return self.get(f"/api/annotations/{task['id']}/").json()

    def save(self, task, links=SUGGESTED, **body):
        body = {"base": task["revision"], **CHUNKS, "links": links, **body}
        response = self.post(f"/api/annotations/{task['id']}/revisions/", body)
        if response.status_code == 200:
            task["revision"] = response.json()["revision"]
        return response

    def submit(self, links=SUGGESTED, task=None, **body):
        task = task or self.next()
        response = self.save(task, links, submit=True, **body)
        assert response.status_code == 200, response.content
        return task

    def inspect(self, pair):
        return self.get(f"/api/pairs/{pair.pk}/")

    def adjudicate(self, pair, links, base=None, **chunks):
        body = {"base": base or self.inspect(pair).json()["version"], **CHUNKS, **chunks, "links": links}
        return self.put(f"/api/pairs/{pair.pk}/gold/", body)

    def on_gold(self, pair, action, **body):
        return self.post(f"/api/pairs/{pair.pk}/gold/{action}/", {"base": self.inspect(pair).json()["version"], **body})

    def act(self, task, action, **body):
        return self.post(f"/api/annotations/{task['id']}/{action}/", body)

    def dashboard(self):
        return self.get(f"/api/projects/{self.project.pk}/dashboard/").json()

    def exported(self, **options):
        response = self.get(f"/api/projects/{self.project.pk}/export/", {"file_format": "jsonl", **options})
        return [json.loads(line) for line in b"".join(response.streaming_content).splitlines()]
