"""The model doubts all three links of each pair here."""

import pytest

from annotate.jobs.runs import work
from annotate.learning.audit import request_audit
from annotate.learning.split import changed_after_hint
from tests.annotate.learning.stand_in import MISTYPED, add_gold
from tests.annotate.team import DOG, add_pairs

DOUBTED = [{**each, "type": "SIMI", "score": 2} for each in MISTYPED]
ALL = ["A dog", "runs", "in park 1"]


@pytest.fixture
def audit(project, trainer):
    def run():
        request_audit(project=project)
        work("training")

    return run


@pytest.fixture
def gold(project, audit):
    [gold] = add_gold(project, 1, DOUBTED)
    audit()
    return gold


def listed(person, doubt="model", **query):
    found = person.get(f"/api/projects/{person.project.pk}/findings/", query).json()["results"]
    return {each["text1"]: each for each in found if each["doubt"] == doubt}


def address(person, text, **query):
    return f"/api/findings/{listed(person, **query)[text]['id']}/dismiss/"


def test_a_correction_settles_its_finding_alone_and_a_dismissed_one_stays_away(project, gold, adjudicator, audit):
    adjudicator.post(address(adjudicator, "runs"))
    left = listed(adjudicator)["in park 1"]
    adjudicator.adjudicate(gold.pair, [DOG, *DOUBTED[1:]])
    for _ in range(2):
        assert listed(adjudicator) == {"in park 1": left}
        assert [*listed(adjudicator, dismissed=True)] == ["runs"]
        assert changed_after_hint(project) == {gold.pair_id}
        audit()


def test_restoring_the_earlier_gold_opens_the_finding_again(gold, adjudicator):
    adjudicator.adjudicate(gold.pair, [DOG, *DOUBTED[1:]])
    assert [*listed(adjudicator)] == ALL[1:]
    adjudicator.on_gold(gold.pair, "restore", gold=gold.pk)
    assert [*listed(adjudicator)] == ALL


def test_a_dismissal_covers_only_the_label_that_was_seen(gold, adjudicator, audit):
    adjudicator.post(address(adjudicator, "runs"))
    adjudicator.adjudicate(gold.pair, [DOUBTED[0], {**DOUBTED[1], "type": "OPPO"}, DOUBTED[2]])
    audit()
    assert listed(adjudicator)["runs"]["gold_label"] == "OPPO 2"


def test_an_adjudicators_third_label_stays_settled_until_that_is_undone(gold, adjudicator, audit):
    adjudicator.adjudicate(gold.pair, [DOUBTED[0], {**DOUBTED[1], "type": "OPPO"}, DOUBTED[2]])
    audit()
    assert "runs" not in listed(adjudicator)
    assert listed(adjudicator, dismissed=True)["runs"]["dismissed_by"] == "adjudicator"
    adjudicator.delete(address(adjudicator, "runs", dismissed=True))
    audit()
    assert listed(adjudicator)["runs"]["gold_label"] == "OPPO 2"


def test_findings_outlast_an_annotators_edit_of_another_link(project, annotator, adjudicator, audit):
    add_pairs(project, 1)
    task = annotator.submit(DOUBTED)
    audit()
    dismiss = address(adjudicator, "runs")
    adjudicator.post(dismiss)
    annotator.save(task, DOUBTED[1:])
    assert adjudicator.post(dismiss).status_code == 409
    add_gold(project, 1, [DOG], texts=("One cat ran to a tree", "Some other cats went away"))
    audit()
    annotator.submit([DOG, *DOUBTED[1:]], task)
    assert listed(adjudicator).keys() & ALL == {"in park 1"}


def test_a_finding_that_quotes_another_pair_lapses_only_with_the_quoted_link(project, adjudicator, audit):
    [usual] = add_gold(project, 1, MISTYPED)
    add_gold(project, 1, DOUBTED)
    audit()
    assert [*listed(adjudicator, "elsewhere")] == ["A dog", "runs"]
    adjudicator.adjudicate(usual.pair, [DOUBTED[0], *MISTYPED[1:]])
    assert [*listed(adjudicator, "elsewhere")] == ["runs"]


def test_a_finding_that_the_next_audit_does_not_make_leaves_the_list(gold, adjudicator, audit, monkeypatch):
    monkeypatch.setattr("annotate.learning.audit.CONFIDENT", 1)
    audit()
    assert listed(adjudicator) == {}


def test_a_second_dismissal_changes_nothing_and_one_undo_takes_it_back(gold, adjudicator, manager):
    page = address(adjudicator, "runs").removeprefix("/api")
    assert [person.post(page).status_code for person in (adjudicator, adjudicator, manager)] == [302] * 3
    [(text, dismissed)] = listed(adjudicator, dismissed=True).items()
    assert (text, dismissed["dismissed_by"], len(listed(adjudicator))) == ("runs", "adjudicator", 2)
    manager.post(page.replace("dismiss", "reopen"))
    assert [*listed(adjudicator)] == ALL


def test_a_finding_whose_link_has_changed_since_the_page_was_drawn_is_not_dismissed(gold, adjudicator):
    stale = address(adjudicator, "A dog")
    adjudicator.adjudicate(gold.pair, [DOG, *DOUBTED[1:]])
    assert adjudicator.post(stale).status_code == 409
