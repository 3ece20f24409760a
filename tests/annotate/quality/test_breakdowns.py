import pytest

from benchmarks.seeding import seed_project
from tests.annotate.quality.studies import act, change, drain, route
from tests.annotate.team import DOG, RUNS, Person, add_pairs, configure


def test_the_figures_are_those_of_the_dashboard_and_lie_in_their_intervals(db):
    lead = Person("lead", seed_project(pairs=60, annotated=1, overlap_percent=100), "manager")
    whole = {each["condition"]: each for each in lead.dashboard()["agreement"]}["assisted"]
    parts = {each["condition"]: each for each in lead.get(route(lead, "agreement")).json()}["assisted"]
    (batch,) = parts["batches"]
    assert {name: each["value"] for name, each in batch["f1"].items()} == pytest.approx(whole["f1"])
    assert (batch["pairs"], batch["type_alpha"]["value"]) == (whole["pairs"], pytest.approx(whole["type_alpha"]))
    assert all(each["low"] < each["value"] < each["high"] for each in (batch["type_alpha"], batch["f1"]["type_score"]))
    assert [each["f1"]["type"]["value"] for each in parts["couples"]] == pytest.approx(
        [each["f1"]["type"] for each in whole["couples"]]
    )


def test_a_pilot_is_set_against_the_round_after_it(project, manager, annotator, teammate):
    configure(project, blind_percent=100, overlap_percent=100)
    add_pairs(project, 11)
    act(manager, "pilot", people=["annotator", "teammate"], size=6)
    drain(project, annotator.user)
    drain(project, teammate.user, most=4, links=[DOG, {**RUNS, "type": "SIMI", "score": 4}])
    drain(project, teammate.user)
    change(manager, piloting=False)
    drain(project, annotator.user), drain(project, teammate.user)

    (blind,) = manager.get(route(manager, "agreement"), {"pilot": 1}).json()
    pilot, main = blind["batches"]
    assert [(row["name"], row["pairs"]) for row in blind["batches"]] == [("Pilot 1", 6), ("Batch 1 (pairs.csv)", 5)]
    assert main["change"]["value"] == pytest.approx(1 - pilot["f1"]["type_score"]["value"])
    assert 0 < main["change"]["low"] < main["change"]["value"] < main["change"]["high"]
    labels = {row["label"]: (row["links"], row["agreement"]["value"]) for row in blind["labels"]}
    assert labels == {"EQUI": (6, 0.5), "SPE2": (6, 1), "SIMI": (4, 0)}
    assert blind["labels"][-1]["agreement"]["low"] is None
    assert "By label, in Pilot 1" in manager.get(f"/projects/{project.pk}/agreement/", {"pilot": 1}).text


def test_work_without_shared_links_or_on_few_pairs_has_figures_but_no_intervals(project, manager, annotator, teammate):
    configure(project, overlap_percent=100)
    add_pairs(project, 1)
    annotator.submit([DOG]), teammate.submit([RUNS])
    (assisted,) = manager.get(route(manager, "agreement")).json()
    (batch,) = assisted["batches"]
    assert batch["f1"]["ali"] == {"value": 0, "low": None, "high": None}
    assert (batch["type_alpha"], batch["change"], assisted["labels"]) == (None, None, [])
