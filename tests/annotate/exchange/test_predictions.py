"""Another system's predictions as suggestions."""

import json

import pytest

from annotate.review.gold import gold_of
from tests.annotate.team import DOG, RUNS, link


def predictions(*numbers, kind="SIMI", score=3, **more):
    tokens = {"tokens2": ["A", "brown", "dog", "sprints", "outside"], **more}
    links = [{**link([2], [3], kind, score), "confidence": 0.25}, DOG]
    records = ({"tokens1": ["A", "dog", "runs", "in", "park", str(n)], "links": links, **tokens} for n in numbers)
    return {"system.jsonl": "\n".join(map(json.dumps, records))}


@pytest.fixture
def choose(manager, project):
    return lambda name: manager.patch(f"/api/projects/{project.pk}/", {"shown_system": name})


def test_they_are_shown_with_their_confidence_and_the_aligner_fills_the_gaps(project, pairs, send, annotator, manager):
    assert (
        "1 that was there got suggestions by “Ours”"
        in send("import", predictions(1), suggestions="Ours").json()["message"]
    )
    assert (gold_of(project).count(), project.pairs.get(key="1").confidence) == (0, 0.25)
    task = annotator.next()
    shown = task["suggestion"]
    assert (shown["model"], [each["confidence"] for each in shown["links"]]) == ("Ours", [0.25, None])
    annotator.submit([DOG, RUNS], task)
    assert annotator.next()["suggestion"]["model"] == "default"
    assert manager.exported()[0]["provenance"]["annotations"][0]["suggested_by"] == "Ours"


def test_the_project_chooses_among_systems(project, pairs, send, annotator, teammate, adjudicator, choose):
    send("import", predictions(1, 2, 3), suggestions="Ours")
    assert (
        "once it is chosen" in send("import", predictions(1, 2, 3, kind="REL"), suggestions="Theirs").json()["message"]
    )
    assert annotator.next()["suggestion"]["model"] == "Ours"
    assert choose("Theirs").json()["systems"] == ["Ours", "Theirs"]
    assert (teammate.next()["suggestion"]["model"], choose("Nobody's").status_code) == ("Theirs", 400)
    choose("")
    assert adjudicator.next(unsuggested=True)["suggestion"]["model"] == "default"


def test_a_study_that_has_begun_is_not_switched_by_an_import(pairs, send, annotator):
    annotator.submit()
    send("import", predictions(2), suggestions="Ours")
    assert annotator.next()["suggestion"]["model"] == "default"


def test_links_on_other_tokens_are_moved_to_the_projects(project, pairs, send, annotator):
    send("import", predictions(1, tokens2=["A", "brown", "dog", "sprintsoutside"]), suggestions="Ours")
    first = annotator.next()["suggestion"]["links"][0]
    assert (first["source"], first["target"], first["confidence"], project.pairs.count()) == ([2], [3, 4], 0.25, 3)


def test_removing_them_keeps_what_someone_was_shown(project, pairs, send, annotator, teammate, command):
    send("import", predictions(1, 2), suggestions="Ours")
    assert send("import", predictions(1, 2), suggestions="Ours").json()["result"]["already_there"] == 2
    task = annotator.next()
    command("remove_batch", "Parks", 2)
    assert (project.systems.count(), annotator.read(task)["suggestion"]["model"]) == (0, "Ours")
    assert teammate.next(unsuggested=True)["suggestion"]["model"] == "default"


def test_a_batch_of_predictions_alone_has_no_place_in_the_queue(project, pairs, send, manager):
    send("import", predictions(1), suggestions="Ours")
    assert [batch["number"] for batch in manager.get(f"/api/projects/{project.pk}/rounds/").json()["batches"]] == [1]
