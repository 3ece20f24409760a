import pytest

from annotate.jobs.runs import work
from annotate.quality.deeds import Exclude
from tests.annotate.forms import Browser
from tests.annotate.quality.studies import act, annotators, drain, forecast, reason, route, undo
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, configure


def states(project):
    return list(project.pairs.order_by("position").values_list("state", flat=True))


def test_a_page_says_what_it_will_exclude_and_a_double_click_does_it_once(project, pairs, manager, annotator):
    annotator.submit()
    browser = Browser(manager.user)
    page = browser.get(f"/projects/{project.pk}/actions/", {"action": "exclude", "q": "park 1"})
    assert "1 pair will no longer be served" in page.text
    assert states(project) == ["gold", "open", "open"]
    send = browser.form(page)
    send(), send()
    assert states(project) == ["excluded", "open", "open"]
    browser.form(
        f"/projects/{project.pk}/rounds/", f"/projects/{project.pk}/actions/{project.actions.get().pk}/undo/"
    )()
    assert states(project) == ["gold", "open", "open"]


def test_undoing_leaves_a_pair_that_was_excluded_before(project, pairs, manager):
    act(manager, "exclude", pairs=[pairs[1].pk])
    undo(manager, act(manager, "exclude"))
    assert states(project) == ["open", "excluded", "open"]


def test_an_action_that_has_grown_since_its_forecast_is_refused(project, pairs, manager):
    assert manager.post(route(manager, "actions"), {"action": "exclude", "expected": 2}).status_code == 409
    assert states(project) == ["open"] * 3


def test_a_large_action_is_a_job_and_so_is_undoing_it(project, manager, monkeypatch):
    monkeypatch.setattr(Exclude, "at_once", 2), monkeypatch.setattr(Exclude, "step", 2)
    add_pairs(project, 5)
    action = act(manager, "exclude")
    assert (action["job"]["state"], states(project), undo(manager, action).status_code) == ("queued", ["open"] * 5, 409)
    work("imports")
    job = manager.get(f"/api/jobs/{action['job']['id']}/").json()
    assert (job["done"], job["total"], job["message"], set(states(project))) == (
        5,
        5,
        "Excluded 5 pairs.",
        {"excluded"},
    )
    assert undo(manager, action).json()["undone"] is None
    work("imports")
    assert states(project) == ["open"] * 5


def test_another_opinion_comes_from_the_chosen_person_and_is_undone_where_untaken(
    project, pairs, manager, annotator, teammate, adjudicator
):
    act(manager, "assign", people=["annotator"])
    drain(project, annotator.user)
    manager.adjudicate(pairs[2], [DOG])
    assert "2 pairs will go to teammate" in forecast(manager, "opinion", people=["teammate"])
    action = act(manager, "opinion", people=["teammate"])
    assert (states(project), reason(adjudicator)) == (["open", "open", "gold"], "assigned")
    teammate.submit([DOG])
    assert "Undone, except on 1 pair" in undo(manager, action).json()["summary"]
    assert (states(project), reason(teammate)) == (["disputed", "gold", "gold"], "finished")


def dispute(project, *opinions):
    configure(project, overlap_percent=100, overlap_people=len(opinions))
    (pair,) = add_pairs(project, 1)
    for user, links in zip(annotators(project, *"abcd"[: len(opinions)]), opinions, strict=True):
        drain(project, user, links=links)
    return pair


def test_the_majority_is_taken_link_by_link_and_is_on_record(project, manager):
    dispute(project, [DOG, RUNS], [DOG, PARK], [RUNS])
    assert "1 pair will become gold" in forecast(manager, "majority")
    action = act(manager, "majority")
    (record,) = manager.exported()
    assert [link["type"] for link in record["links"] if link["type"] != "NOALI"] == ["SPE2", "EQUI"]
    assert record["provenance"]["origin"] == "majority"
    undo(manager, action)
    assert states(project) == ["disputed"]


@pytest.mark.parametrize(
    "opinions",
    [
        [[DOG, RUNS], [DOG]],
        [[DOG, RUNS], [DOG, RUNS], [DOG], [DOG]],
        [[RUNS, DOG], [RUNS, {**DOG, "score": 3}], [RUNS, {**DOG, "type": "SIMI"}]],
    ],
)
def test_without_a_majority_on_every_word_a_pair_stays_disputed(project, manager, opinions):
    dispute(project, *opinions)
    assert forecast(manager, "majority").startswith("0 pairs")
    assert manager.post(route(manager, "actions"), {"action": "majority"}).status_code == 400


def test_undoing_the_majority_keeps_a_later_decision(project, manager):
    pair = dispute(project, [DOG], [DOG], [RUNS])
    action = act(manager, "majority")
    manager.adjudicate(pair, [PARK])
    undo(manager, action)
    assert pair.golds.get(current=True).origin == "adjudicated"


def test_the_browser_offers_batches_and_columns_only_where_there_are_some(project, pairs, manager):
    path = f"/projects/{project.pk}/pairs/"
    project.pairs.filter(key="2").update(metadata={"genre": "Ferry news", "score": "secret 4.5"})
    assert not any(text in manager.get(path).text for text in ('name="batch"', 'name="column"', "Ferry news"))
    add_pairs(project, 1), configure(project, shown_columns=["genre"])
    page = manager.get(path, {"batch": 1, "column": "genre", "value": "ferry NEWS"}).text
    assert all(text in page for text in ('<select id="batch"', "Ferry news", "1 of 4 pairs"))
    assert "secret" not in page
