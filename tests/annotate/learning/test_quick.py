import json
from collections import Counter
from datetime import timedelta
from functools import cache
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotate.jobs.runs import work
from annotate.learning import pruning, quick, refitting
from annotate.learning.runs import request_retraining
from annotate.review.models import Gold
from annotate.suggestions import suggestions
from annotate.suggestions.live import live_model
from annotate.suggestions.models import newest_suggestion
from ists.links import Link
from tests.annotate.learning.stand_in import MISTYPED, RIGHT, WORSE, add_gold, write_model
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, configure


class Mimic:
    """Takes the place of the heads. They say of every pair what most of their gold says."""

    def __init__(self, monkeypatch):
        self.fits, self.midway = [], lambda: None
        monkeypatch.setattr("aligner.refit.model.parts_of", lambda model: (model, self.heads(model.config["says"])))
        monkeypatch.setattr(refitting, "_refitter", cache(self.refitter))

    def refitter(self, foundation, project, suggestion_round, scheme):
        self.scheme = scheme
        return self

    def heads(self, says, learnt=()):
        def save(folder, foundation, scheme):
            write_model(folder, "default", says)
            self.foundation = foundation

        return SimpleNamespace(says=says, learnt=set(learnt), save=save)

    def read(self, pairs, graph, progress):
        assert all(pair.links is None for pair in pairs)
        return pairs

    def lesson(self, sheet, gold):
        return gold

    def fit(self, lessons):
        self.midway()
        self.fits.append({pair.id for pair in lessons})
        counts = Counter(json.dumps([link.to_json() for link in pair.links if link.aligned]) for pair in lessons)
        return self.heads(json.loads(counts.most_common(1)[0][0]), self.fits[-1])

    def answer(self, heads, sheet):
        assert sheet.id not in heads.learnt
        return [*map(Link.from_json, heads.says)]


@pytest.fixture
def mimic(trainer, monkeypatch):
    return Mimic(monkeypatch)


def learn(project):
    """What the workers would do. Returns the live model's name."""
    quick.look()
    work("training")
    work("suggestions")
    project.refresh_from_db()
    return live_model(project).name


def page(person):
    return person.get(f"/projects/{person.project.pk}/models/").text


def test_the_first_round_comes_at_thirty_pairs_and_the_next_ten_later(project, mimic):
    add_gold(project, 29)
    assert (learn(project), mimic.fits) == ("default", [])
    add_gold(project, 1)
    assert learn(project) == "default-v1"
    version = project.versions.get()
    assert (version.quick, version.training_pairs, version.verdict.deciding) == (True, 24, 30)
    for more, rounds in ((9, 1), (1, 2), (0, 2)):
        add_gold(project, more)
        learn(project)
        assert len(mimic.fits) == rounds * (refitting.FOLDS + 1)


def test_a_candidate_that_is_no_better_leaves_no_version_and_the_page_says_why(project, manager, mimic):
    add_gold(project, 30, MISTYPED)
    assert learn(project) == "default"
    assert not project.versions.exists()
    assert "“default” stays live. Type+Score is not better" in page(manager)


def test_the_held_out_fifth_is_never_learnt_from(project, mimic, retrain):
    for count in (30, 10, 10):
        add_gold(project, count)
        learn(project)
    held_out = {gold.pair.key for gold in Gold.objects.filter(pk__in=retrain().snapshot["held_out"])}
    assert len(held_out) == 10
    assert held_out.isdisjoint(set().union(*mimic.fits))


def test_a_round_reads_only_the_newest_gold(project, mimic, monkeypatch):
    monkeypatch.setattr(refitting, "NEWEST_GOLD", 40)
    add_gold(project, 60)
    learn(project)
    assert (len(mimic.fits[-1]), min(map(int, mimic.fits[-1])) > 20) == (32, True)


def test_accepting_an_older_models_suggestions_unread_does_not_bring_it_back(project, annotator, mimic, monkeypatch):
    monkeypatch.setattr(suggestions, "RENEWED_AHEAD", 0)
    add_gold(project, 30)
    add_pairs(project, 60)
    assert learn(project) == "default-v1"
    for _ in range(60):
        annotator.submit([DOG, RUNS])
    assert learn(project) == "default-v1"
    assert "60 pairs are left out" in quick.standing_of(project).job.message


def test_imported_gold_waits_two_minutes(project, mimic):
    add_gold(project, 30, origin="imported")
    assert learn(project) == "default"
    Gold.objects.update(created=timezone.now() - timedelta(minutes=3))
    assert learn(project) == "default-v1"


@pytest.mark.parametrize("chosen", [{"quick_learning": "off"}, {"archived": True}, {"aligner": "imatch"}])
def test_some_projects_have_no_rounds(project, mimic, chosen):
    configure(project, **chosen)
    add_gold(project, 30)
    learn(project)
    assert not project.jobs.exists()


def test_a_project_that_has_it_off_is_offered_it_and_learns_at_once(project, manager, mimic):
    configure(project, quick_learning="off")
    add_gold(project, 30)
    learn(project)
    assert "Switch on" in page(manager)
    for _ in range(2):
        manager.post(f"/projects/{project.pk}/quick-learning/", {"state": "on"}, format="multipart")
    assert learn(project) == "default-v1"


def test_roll_back_and_promote_pause_it_until_it_is_resumed(project, manager, mimic):
    route = f"/api/projects/{project.pk}/quick-learning/"
    add_gold(project, 30)
    learn(project)
    first = project.versions.get()
    manager.post(f"/api/versions/{first.pk}/roll-back/")
    add_gold(project, 10)
    assert (learn(project), manager.get(route).json()["state"]) == ("default", "paused")
    assert "It is paused" in page(manager)
    assert manager.put(route, {"on": True}).json()["job"]["state"] == "queued"
    assert learn(project) == "default-v2"
    manager.post(f"/api/versions/{first.pk}/promote/")
    assert manager.get(route).json()["state"] == "paused"
    assert manager.put(route, {"on": "perhaps"}).status_code == 400


def test_a_pause_during_a_round_keeps_its_result_from_going_live(project, mimic):
    add_gold(project, 30)
    mimic.midway = project.pause_quick_learning
    assert learn(project) == "default"
    assert default_storage.listdir(f"models/{project.pk}/retrained")[1] == []


def test_a_full_retraining_calls_a_round_off_and_the_next_goes_on_from_its_result(project, trainer, mimic):
    trainer.learns = [DOG, RUNS, {**PARK, "score": 2}]
    add_gold(project, 150)
    quick.look()
    request_retraining(project=project)
    assert (learn(project), mimic.fits) == ("default-v1", [])
    retrained = live_model(project).folder()
    add_gold(project, 10)
    assert learn(project) == "default-v2"
    assert mimic.foundation == retrained
    assert project.versions.first().verdict.deciding == 40, "its foundation has learnt from the other 120"


def test_only_the_next_pairs_get_new_suggestions_and_more_as_people_near_them(project, annotator, mimic, monkeypatch):
    monkeypatch.setattr(suggestions, "RENEWED_AHEAD", 12)
    pairs = add_pairs(project, 40)
    add_gold(project, 30)

    def renewed():
        learn(project)
        return [place for place, pair in enumerate(pairs) if newest_suggestion(pair).model == "default-v1"]

    assert renewed() == [*range(12)]
    for _ in range(10):
        annotator.submit(RIGHT)
    assert renewed() == [*range(22)]
    suggestions.request_suggestions(project=project, afresh=True)
    assert renewed() == [*range(40)], "a change to the graph still reaches them all"


def test_old_versions_are_pruned_unless_something_names_them(project, annotator, mimic, monkeypatch):
    monkeypatch.setattr(pruning, "KEPT", 0)
    monkeypatch.setattr(refitting, "NEWEST_GOLD", 30)
    add_pairs(project, 1)
    for links in (RIGHT, WORSE, RIGHT):
        add_gold(project, 30, links)
        if learn(project) == "default-v1":
            annotator.next()
    add_gold(project, 10)
    learn(project)
    assert [version.name for version in project.versions.all()] == ["default-v3", "default-v1"]
