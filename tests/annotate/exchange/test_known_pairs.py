"""Importing files whose pairs the project has already, and undoing that."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotate.exchange import spool
from annotate.projects.models import Pair
from annotate.review.gold import gold_of
from annotate.review.pairs import fix_text
from tests.annotate.team import link

BRIDGE = "The bridge closes at night.,At night the bridge is shut."
COOK = "A cook slices two onions.,Someone is cutting vegetables."
RAIN = "Rain delayed the match.,The game started late."
DOG = {"id": "1", "tokens1": ["A", "dog", "runs"], "tokens2": ["It", "moves"]}


def csv(*rows):
    return "id,sentence1,sentence2\n" + "".join(f"{number},{row}\n" for number, row in enumerate(rows, 1))


def gold(kind="EQUI", score=5, **more):
    return json.dumps({**DOG, "links": [link([0, 1], [0], kind, score)], **more})


def texts(project):
    project.refresh_from_db()
    return [(pair.key, pair.text1[:11]) for pair in project.pairs.order_by("position")]


def labels(project):
    project.refresh_from_db()
    return [each.links[0]["type"] for each in gold_of(project)]


@pytest.fixture
def bring(send):
    def bring(text, name="a.csv", **options):
        response = send("import", {"a.jsonl" if text[0] == "{" else name: text}, **options)
        assert response.status_code == 201, response.json()
        return {key: value for key, value in response.json()["result"].items() if value}

    return bring


@pytest.fixture
def undo(command):
    return lambda number, *options: command("remove_batch", "Parks", number, *options)


def test_a_file_that_has_grown_and_been_renumbered_adds_only_its_new_row(project, bring):
    bring(csv(BRIDGE, COOK))
    assert bring(csv(RAIN, BRIDGE.replace(".", " ."), COOK)) == {
        "added": 1,
        "already_there": 2,
        "renumbered": 1,
        "batch": 2,
    }
    assert texts(project) == [("1", "The bridge "), ("2", "A cook slic"), ("4", "Rain delaye")]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.sampled_from([BRIDGE, COOK, RAIN]), min_size=1, max_size=6), min_size=1, max_size=3))
def test_a_project_has_a_pair_as_often_as_any_file_had_it(project, bring, undo, monkeypatch, files):
    monkeypatch.setattr(spool, "SLICE", 2)
    results = [bring(csv(*rows)) for rows in files]
    stored = [f"{pair.text1},{pair.text2}" for pair in Pair.objects.all()]
    assert all(stored.count(row) == max(rows.count(row) for rows in files) for row in (BRIDGE, COOK, RAIN))
    assert [each.get("repeated", 0) for each in results] == [len(rows) - len({*rows}) for rows in files]
    for number in [each["batch"] for each in results if "batch" in each]:
        undo(number)
    assert (texts(project), project.size, project.last_position) == ([], 0, 0)


def test_a_row_that_repeats_its_id_too_is_kept(project, bring):
    assert bring(f"id,sentence1,sentence2\n1,{RAIN}\n1,{RAIN}\n")["repeated"] == 1
    assert texts(project) == [("1", "Rain delaye"), ("2", "Rain delaye")]


def test_nearly_the_same_text_is_pointed_out_and_replaces_only_when_asked(project, bring, send, undo):
    bring(csv(BRIDGE.replace("The bridge", "The brigde"), COOK))
    preview = send("uploads", {"a.csv": csv(BRIDGE, RAIN)}).json()
    assert (preview["counts"]["added"], [each["id"] for each in preview["similar"]]) == (2, ["1"])
    assert bring(csv(BRIDGE, RAIN), replace=True) == {
        "added": 1,
        "changed": 1,
        "similar": 1,
        "renumbered": 1,
        "batch": 2,
    }
    assert texts(project) == [("1", "The bridge "), ("2", "A cook slic"), ("3", "Rain delaye")]
    undo(2)
    assert texts(project) == [("1", "The brigde "), ("2", "A cook slic")]
    assert (Pair.objects.count(), project.pairs.filter(vacant=True).count()) == (2, 2)


def test_a_pair_that_has_only_moved_is_not_replaced_by_its_neighbour(project, bring):
    neighbour = BRIDGE.replace("shut", "open")
    bring(csv(BRIDGE))
    assert bring(csv(neighbour, BRIDGE), replace=True) == {"added": 1, "already_there": 1, "renumbered": 1, "batch": 2}


def test_the_file_does_not_bring_back_a_text_that_was_fixed(project, bring):
    bring(csv(BRIDGE))
    fix_text(pair=Pair.objects.get(), text1="Fixed.", text2="Mended.")
    assert bring(csv(BRIDGE)) == {"already_there": 1}


def test_gold_that_was_forgotten_or_corrected_is_applied_and_undone_in_any_order(project, bring, undo, annotator):
    bring(gold())
    assert bring(gold(), gold=True) == {"changed": 1, "batch": 2}
    assert bring(gold(), gold=True) == {"already_there": 1}
    bring(gold("SIMI", 3), gold=True)
    bring(gold("REL", 2), gold=True)
    assert (labels(project), project.pairs.get().golds.count(), annotator.next(unsuggested=True)) == (["REL"], 3, None)
    undo(3)
    assert labels(project) == ["REL"]
    undo(4)
    assert (labels(project), project.pairs.get().link_types) == (["EQUI"], "\nEQUI\n")
    undo(2)
    assert (labels(project), annotator.next(unsuggested=True)["pair"]["key"]) == ([], "1")


def test_corrected_chunks_reach_the_pair_and_its_imported_gold(project, bring, undo):
    bring(gold(), gold=True)
    bring(json.dumps({**DOG, "chunks1": [0, 2], "chunks2": [0]}))
    project.refresh_from_db()
    settled = gold_of(project).get()
    assert (settled.pair.chunks2, settled.chunks2, settled.derived_chunks, labels(project)) == (
        [0],
        [0],
        False,
        ["EQUI"],
    )
    undo(2)
    settled = gold_of(project).get()
    assert (settled.pair.chunks2, settled.chunks2, settled.derived_chunks) == (None, [0, 1], True)


def test_gold_on_other_tokens_takes_the_pairs_place_with_them(project, bring, undo):
    bring("sentence1,sentence2\nA dog runs.,It moves\n")
    bring(gold(tokens1=["A", "dog", "runs."]), gold=True)
    assert (labels(project), project.pairs.get().tokens1, project.size) == (["EQUI"], ["A", "dog", "runs."], 1)
    undo(2)
    assert (labels(project), project.pairs.get().tokens1) == ([], ["A", "dog", "runs", "."])


def test_peoples_work_is_overwritten_only_when_asked_and_comes_back(project, bring, undo, annotator):
    bring(gold())
    chunks = {"chunks1": [0, 2], "chunks2": [0, 1]}
    annotator.submit([link([0, 1], [0], "OPPO", 4)], annotator.next(unsuggested=True), **chunks)
    assert (bring(gold(), gold=True), labels(project)) == ({"held_back": 1}, ["OPPO"])
    assert (bring(gold(), gold=True, overwrite=True)["changed"], labels(project)) == (1, ["EQUI"])
    assert project.annotations.get().differs_from_gold
    undo(2)
    assert (labels(project), gold_of(project).get().origin) == (["OPPO"], "sole")


def test_someone_who_had_the_pair_open_loses_nothing_to_imported_gold(project, bring, annotator):
    bring(gold())
    task = annotator.next(unsuggested=True)
    bring(gold(), gold=True)
    annotator.submit([link([0, 1], [0], "OPPO", 4)], task, chunks1=[0, 2], chunks2=[0, 1])
    assert (labels(project), project.annotations.get().kind, project.pairs.get().revised) == (["EQUI"], "extra", True)


def test_an_import_that_breaks_takes_back_its_changes(project, bring, monkeypatch):
    bring(gold(), gold=True)
    monkeypatch.setattr("annotate.exchange.imports._publish", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bring(gold("REL", 2), gold=True)
    assert (labels(project), project.batches.count()) == (["EQUI"], 1)
