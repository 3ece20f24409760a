"""A stand-in model, on a clock of its own, takes a second for every 100 tokens."""

from itertools import pairwise
from types import SimpleNamespace

import pytest

from annotate.jobs.runs import work
from annotate.projects.projects import create_project
from annotate.suggestions import live
from annotate.suggestions.suggestions import request_suggestions
from ists.suggestions import Suggestion
from tests.annotate.team import Person, add_pairs


class Slow:
    def __init__(self):
        self.now, self.batches, self.meanwhile = 0, [], lambda: None

    def align(self, pairs, graph, scheme):
        self.now += sum(len(pair.tokens1 + pair.tokens2) for pair in pairs) / 100
        self.batches.append((self.now, pairs))
        self.meanwhile()
        return [Suggestion((0,), (0,), (), 0.5) for _ in pairs]

    def notes(self, graph):
        return []


@pytest.fixture
def model(monkeypatch):
    model = Slow()
    monkeypatch.setattr("aligner.loading.load_aligner", lambda folder: model)
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: model.now))
    live.loaded.cache_clear()
    yield model
    live.loaded.cache_clear()


def ask(manager, count):
    pairs = [{"text1": f"{number} " + "word " * 39, "text2": "word " * 40} for number in range(count)]
    return manager.post(f"/api/projects/{manager.project.pk}/align/", {"pairs": pairs}).json()["id"]


def test_a_waiting_annotator_is_served_next_whatever_else_is_queued(project, manager, model):
    jobs = [ask(manager, 20) for _ in range(5)]
    for number in range(5):
        add_pairs(busy := create_project(name=f"Busy {number}"), 30, suggested=False)
        request_suggestions(project=busy)
    waiter = Person("waiter", create_project(name="Small", blind_percent=0), "annotator")
    served = []

    def wait():
        if len(model.batches) == 2:
            add_pairs(waiter.project, 1, suggested=False)
            request_suggestions(project=waiter.project)
        if len(model.batches) >= 2 and not served and waiter.next():
            served.append(len(model.batches))

    model.meanwhile = wait
    work("suggestions")
    assert served == [4]  # The third batch was theirs.
    ends = [end for end, _ in model.batches]
    assert max(end - start for start, end in pairwise(ends)) < 1.5
    for job in jobs:
        result = manager.get(f"/api/jobs/{job}/").json()["result"]
        assert [each["tokens1"][0] for each in result] == [*map(str, range(20))]
    assert sum(len(pairs) for _, pairs in model.batches) == 5 * 20 + 5 * 30 + 1


def test_a_request_on_demand_can_be_cancelled_midway(manager, model):
    job = ask(manager, 200)
    model.meanwhile = lambda: len(model.batches) == 3 and manager.post(f"/api/jobs/{job}/cancel/")
    work("suggestions")
    assert (len(model.batches), manager.get(f"/api/jobs/{job}/").json()["state"]) == (3, "cancelled")
