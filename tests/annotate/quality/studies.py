"""A manager's requests about rounds, and people who work until their queue is empty."""

from django.contrib.auth.models import User

from annotate.projects.models import Membership
from annotate.review import annotations
from annotate.review.queue import Empty, next_annotation
from annotate.review.work import Work
from tests.annotate.team import CHUNKS, SUGGESTED


def route(person, path):
    return f"/api/projects/{person.project.pk}/{path}/"


def act(manager, action, **body):
    response = manager.post(route(manager, "actions"), {"action": action, **body})
    assert response.status_code == 201, response.content
    return response.json()


def forecast(manager, action, **body):
    return " ".join(manager.post(route(manager, "actions/forecast"), {"action": action, **body}).json()["sentences"])


def undo(manager, action):
    return manager.post(route(manager, f"actions/{action['id']}/undo"))


def change(manager, **body):
    assert manager.patch(route(manager, "rounds"), body).status_code == 204


def stuck(manager):
    return {row["key"]: row["reason"] for row in manager.get(route(manager, "stuck")).json()["results"]}


def reason(person):
    return person.ask()["empty"]["reason"]


def annotators(project, *names):
    users = [User.objects.create(username=name) for name in names]
    Membership.objects.bulk_create(Membership(project=project, user=user) for user in users)
    return users


def drain(project, user, most=10_000, links=SUGGESTED):
    """The keys of the pairs that `user` gets and submits."""
    project.refresh_from_db()
    keys = []
    while len(keys) < most and not isinstance(task := next_annotation(project=project, user=user), Empty):
        work = Work.from_json({**CHUNKS, "links": links}, project.scheme)
        annotations.save(annotation=task, base=task.revision_number, work=work, submit=True)
        keys.append(task.pair.key)
    return keys
