import csv
import io
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.jobs.runs import work
from annotate.learning.runs import request_retraining
from annotate.learning.split import changed_after_hint
from annotate.projects.models import Pair
from annotate.review.gold import gold_of
from annotate.review.models import Annotation, Sighting
from ists.links import Link
from ists.metric import NAMES, evaluate
from tests.annotate.learning.stand_in import MISTYPED, RIGHT, WORSE, add_gold
from tests.annotate.systems.imported import add_system, pairs_of
from tests.annotate.team import PARK, add_pairs, configure

BLIND = {"condition": "blind"}
#: The cell of gold's SPE1 and a system's REL.
SPE1_AS_REL = {"row": 2, "column": 5}


def test_the_figures_are_the_official_ones_in_all_and_by_batch(project, score, compare):
    add_gold(project, 12, **BLIND)
    add_gold(project, 3, MISTYPED, **BLIND)
    score("default", "multilingual")
    golds = [gold.applied_to(gold.pair, project.scheme) for gold in gold_of(project)]

    def official(some):
        said = [replace(pair, links=tuple(map(Link.from_json, MISTYPED))) for pair in some]
        return pytest.approx(dict(zip(NAMES, evaluate(some, said), strict=True)))

    answer = compare()
    figures = answer["by_key"]["default"]["figures"]
    assert {name: each["value"] for name, each in figures.items()} == official(golds)
    assert figures["Type"]["low"] < figures["Type"]["value"] < figures["Type"]["high"]
    assert [each["figures"][0] for each in answer["batches"]] == [official(golds[:12]), official(golds[12:])]
    second = compare(batch=2)["by_key"]["default"]["figures"]
    assert {name: each["value"] for name, each in second.items()} == official(golds[12:])
    labels = answer["by_key"]["default"]["labels"]
    assert (labels["SPE1"]["gold_links"], labels["SPE1"]["recall"], labels["OPPO"]["f1"]["value"]) == (12, 0, None)


def test_any_two_are_tested_and_the_best_two_unless_chosen(project, score, compare):
    theirs = add_system(project, "Theirs", pairs_of(add_gold(project, 12)), RIGHT)
    score("default", "multilingual", theirs)
    test = compare()["test"]
    assert (test["first"], test["second"], test["figures"]["Ali"]["p"]) == (theirs, "default", 1)
    gap = compare(first="multilingual", second="default")["test"]["figures"]["Type"]
    assert gap["difference"]["high"] < 0
    assert gap["p"] < 0.005
    assert compare(system=["default"])["test"] is None


def test_pairs_that_a_system_lacks_are_left_out_for_all_or_counted_as_missed(project, score, compare):
    theirs = add_system(project, "Theirs", pairs_of(add_gold(project, 2, **BLIND)), RIGHT)
    add_gold(project, 2, **BLIND)
    score("default", theirs)
    shared, every = compare(), compare(count_lacking=True)
    assert shared["notes"] == ["Scored on 2 of 4 gold pairs.", "Left out for every system: 2 that a system lacks."]
    assert [each["by_key"][theirs]["figures"]["Ali"]["value"] for each in (shared, every)] == pytest.approx([1, 2 / 3])
    assert "Theirs lacks 2 pairs, whose links all count as missed." in every["warnings"]
    assert compare(system=["default"])["pairs"]["compared"] == 4
    assert compare(batch=2)["notes"] == [
        "Scored on 2 of 2 gold pairs in batch 2.",
        "Theirs has predictions for none of them.",
    ]


def test_gold_that_a_version_was_trained_on_is_marked_and_can_be_left_out(project, score, compare):
    add_gold(project, 10, **BLIND)
    request_retraining(project=project)
    work("training")
    add_gold(project, 1, **BLIND)
    score("default", "default-v1")
    answer = compare()
    assert {key: each["marked"]["trained"] for key, each in answer["by_key"].items()} == {"default": 0, "default-v1": 8}
    assert "default-v1 was trained on 8 of these pairs, which flatters it." in answer["warnings"]
    fair = compare(without_trained=True)
    assert (fair["pairs"]["compared"], [each["labels"]["EQUI"]["gold_links"] for each in fair["compared"]]) == (
        3,
        [3, 3],
    )
    assert not any("flatters" in warning for warning in fair["warnings"])


def test_gold_is_marked_for_the_system_that_its_annotator_was_shown(project, annotator, score, compare):
    pairs = add_pairs(project, 4)
    theirs = add_system(project, "default", pairs, RIGHT)
    annotator.submit(RIGHT)
    project.systems.update(shown=True)
    annotator.submit(RIGHT)
    annotator.submit(RIGHT)
    configure(project, blind_percent=100)
    annotator.submit(RIGHT)
    score("default", "pointer", theirs)
    shown = {key: each["marked"]["shown"] for key, each in compare()["by_key"].items()}
    assert shown == {"default": 1, "pointer": 0, theirs: 2}
    assert compare(without_shown=True)["pairs"]["compared"] == 1


def test_when_nothing_is_left_the_page_says_why(project, manager, address, score):
    add_gold(project, 2, origin="imported", condition="assisted")
    score("default")
    assert "2 that a system was shown for" in manager.get(f"/projects/{project.pk}/systems/?without_shown=on").text
    assert manager.get(f"{address}/download/?without_shown=on").status_code == 400


def test_a_cell_opens_its_pairs_and_gold_that_is_then_changed_counts_as_shown(
    project, manager, address, score, compare
):
    first, _ = pairs_of(add_gold(project, 2, **BLIND))
    add_gold(project, 1, MISTYPED, **BLIND)
    score("default", "pointer")
    assert compare()["confusion"]["links"][2][5] == 2
    cell = manager.get(f"{address}/cell/", {"confusion": "pointer", **SPE1_AS_REL}).json()
    assert [pair["key"] for pair in cell["results"]] == ["1", "2"]
    assert cell["results"][0]["matches"] == [{"gold": PARK, "system": {**PARK, "type": "REL"}}]
    assert (Sighting.objects.count(), changed_after_hint(project)) == (2, set())
    manager.adjudicate(first, MISTYPED)
    score("default", "pointer")
    assert {key: each["marked"]["shown"] for key, each in compare()["by_key"].items()} == {"default": 0, "pointer": 1}
    assert changed_after_hint(project) == {first.pk}


def test_a_manager_sees_nothing_of_a_pair_that_they_are_annotating_or_of_its_copy(
    project, manager, administrator, address, score, compare
):
    practised, copied, _ = pairs_of(add_gold(project, 3))
    score("default")
    Annotation.objects.create(project=project, pair=practised, user=manager.user, kind="practice")
    [copy] = add_pairs(project, 1)
    Pair.objects.filter(pk=copy.pk).update(tokens1=copied.tokens2, tokens2=copied.tokens1)
    configure(project, blind_percent=100)
    manager.next(besides=list(Annotation.objects.values_list("pk", flat=True)))
    assert (compare()["pairs"]["withheld"], compare()["pairs"]["compared"]) == (1, 2)
    for person, keys in ((manager, ["3"]), (administrator, ["1", "2", "3"])):
        assert [pair["key"] for pair in person.get(f"{address}/cell/", SPE1_AS_REL).json()["results"]] == keys
        assert person.get(f"/projects/{project.pk}/systems/cell/", SPE1_AS_REL).text.count("<svg") == 2 * len(keys)


@pytest.mark.parametrize("table", ["figures", "test", "labels", "batches", "confusion"])
def test_each_table_downloads_with_its_notes(project, manager, score, table):
    theirs = add_system(project, "=A&B", pairs_of(add_gold(project, 2)), RIGHT)
    score("default", theirs)
    address = f"/projects/{project.pk}/systems/download/?table={table}&file_format="
    spreadsheet, paper = (manager.get(address + ending) for ending in ("csv", "tex"))
    assert f"Parks-{table}.tex" in paper["Content-Disposition"]
    assert r"=A\&B was shown for 2 of these pairs" in paper.text
    rows = list(csv.DictReader(io.StringIO(spreadsheet.text)))
    assert all(row["Notes"].startswith("Scored on 2 of 2") for row in rows)
    assert rows and not any(cell.startswith("=") for row in rows for cell in row.values())


def test_more_gold_batches_and_systems_take_no_more_queries(project, manager, score):
    def queries():
        score()
        with CaptureQueriesContext(connection) as captured:
            for path in ("", "cell/"):
                answer = manager.get(f"/projects/{project.pk}/systems/{path}", {"confusion": "default", **SPE1_AS_REL})
                assert answer.status_code == 200
        return len(captured)

    add_gold(project, 1)
    few = queries()
    add_gold(project, 15)
    request_retraining(project=project)
    work("training")
    add_system(project, "Theirs", project.pairs, WORSE)
    assert queries() == few
