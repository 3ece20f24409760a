"""These run the shipped default model."""

import pytest

from annotate.jobs.runs import work
from annotate.projects.models import Pair
from annotate.review.gold import gold_of
from annotate.suggestions.models import Suggestion
from annotate.suggestions.suggestions import request_suggestions
from tests.annotate.team import DOG, add_pairs


def result_of(person, response):
    assert response.status_code == 202, response.content
    work("suggestions")
    job = person.get(f"/api/jobs/{response.json()['id']}/").json()
    assert job["state"] == "done", job["problem"]
    return job["result"]


def test_every_pair_gets_one_suggestion_in_batches_and_none_becomes_gold(project, annotator, monkeypatch):
    monkeypatch.setattr("annotate.suggestions.pace.BATCH", 2)
    add_pairs(project, 5, suggested=False)
    request_suggestions(project=project)
    request_suggestions(project=project)
    work("suggestions")
    assert project.jobs.values_list("state", "done", "total").get() == ("done", 5, 5)
    assert sorted(Suggestion.objects.values_list("pair__position", flat=True)) == [1, 2, 3, 4, 5]
    assert not gold_of(project).exists()
    task = annotator.next()
    assert task["chunks1"] == [0, 2, 3]
    assert (task["links"][0]["source"], task["links"][0]["target"]) == ([0, 1], [0, 1, 2])
    annotator.submit(task["links"], task)


def test_suggesting_again_changes_nothing_that_someone_has_opened(project, pairs, annotator, manager):
    task = annotator.next()
    old = set(Suggestion.objects.values_list("pk", flat=True))
    result_of(manager, manager.post(f"/api/projects/{project.pk}/suggest/"))
    assert annotator.read(task) == task
    assert list(Suggestion.objects.filter(pk__in=old).values_list("pair__key", flat=True)) == ["1"]
    assert Suggestion.objects.count() == 3


def test_a_pair_that_is_too_long_is_named_and_can_still_be_annotated(project, annotator):
    add_pairs(project, 2, suggested=False)
    Pair.objects.filter(key="1").update(tokens1=["word"] * 300)
    request_suggestions(project=project)
    work("suggestions")
    assert "Pair 1 is too long" in project.jobs.get(state="done").log
    assert Suggestion.objects.get().pair.key == "2"
    assert annotator.next()["suggestion"] is None


def test_a_new_suggestion_follows_ones_own_chunks_and_leaves_the_links_alone(pairs, annotator, manager):
    task = annotator.next()
    annotator.save(task, [DOG])
    response = annotator.post(f"/api/annotations/{task['id']}/suggest/", {"chunks1": [0, 2], "chunks2": [0, 3]})
    assert result_of(annotator, response)["chunks1"] == [0, 2]
    assert len(annotator.read(task)["links"]) == 1
    assert manager.get(f"/api/jobs/{response.json()['id']}/").status_code == 404


def test_a_manager_aligns_raw_text_on_demand(project, manager):
    body = {"pairs": [{"text1": "A cat sleeps.", "text2": "A cat sleeps."}]}
    (aligned,) = result_of(manager, manager.post(f"/api/projects/{project.pk}/align/", body))
    assert aligned["tokens1"] == ["A", "cat", "sleeps", "."]
    assert {link["type"] for link in aligned["links"]} == {"EQUI"}


@pytest.mark.parametrize(("requests", "status"), [(5, 202), (6, 400)])
def test_one_person_cannot_flood_the_workers(project, manager, requests, status):
    body = {"pairs": [{"text1": "A cat", "text2": "A dog"}]}
    responses = [manager.post(f"/api/projects/{project.pk}/align/", body) for _ in range(requests)]
    assert responses[-1].status_code == status


def antonyms(manager):
    manager.post(f"/api/projects/{manager.project.pk}/edges/", {"start": "run", "relation": "Antonym", "end": "sprint"})
    work("suggestions")


def type_of_runs(task):
    return next(link["type"] for link in task["suggestion"]["links"] if link["source"] == [2])


def test_a_pair_that_was_fetched_ahead_gets_new_evidence_and_is_no_draft_until_it_is_shown(
    project, pairs, annotator, manager
):
    seen = annotator.next()
    ahead = annotator.next(besides=[seen["id"]], ahead=True)
    history = f"/api/projects/{project.pk}/annotations/"
    assert (annotator.get(history).json()["count"], manager.inspect(pairs[1]).json()["annotations"]) == (1, [])
    antonyms(manager)
    shown = annotator.act(ahead, "show").json()
    assert [type_of_runs(task) for task in (annotator.read(seen), ahead, shown)] == ["EQUI", "EQUI", "OPPO"]
    assert annotator.get(history).json()["count"] == 2
    request_suggestions(project=project, afresh=True)
    work("suggestions")
    assert annotator.act(ahead, "show").json()["suggestion"] == shown["suggestion"]


@pytest.mark.parametrize("told_the_server", [False, True])
def test_acceptance_goes_by_the_suggestion_that_a_save_names(pairs, annotator, manager, told_the_server):
    ahead = annotator.next(ahead=True)
    antonyms(manager)
    if told_the_server:
        annotator.act(ahead, "show")
    assert annotator.save(ahead, suggestion=pairs[1].suggestions.get().pk).status_code == 400
    annotator.submit(task=ahead, suggestion=ahead["suggestion"]["id"])
    assert manager.dashboard()["team"]["acceptance"]["pair_share"] == 1
