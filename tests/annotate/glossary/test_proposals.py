import pytest

from annotate.glossary.corrections import implied_edge
from tests.annotate.forms import Browser
from tests.annotate.team import DOG, RUNS, add_pairs

ASPIRIN = {"start": "Aspirin", "relation": "IsA", "end": "painkiller"}
SPRINTS = {**RUNS, "type": "SPE2", "score": 4}


def proposed(manager):
    results = manager.get(f"/api/projects/{manager.project.pk}/proposed-edges/").json()["results"]
    return [
        (" ".join(each[key] for key in ASPIRIN), each["people"], each["corrections"])
        for each in results
        if not each["dismissed"]
    ]


@pytest.mark.parametrize(
    ("words1", "words2", "link_type", "claim"),
    [
        ("in Bergen", "in Norway", "SPE1", ("bergen", "IsA", "norway")),
        ("The diuretic dose", "a Lasix dose ,", "SPE2", ("lasix", "IsA", "diuretic")),
        ("shortness of breath", "dyspnea", "EQUI", ("dyspnea", "Synonym", "shortness of breath")),
        ("a brown dog", "the dog", "SPE1", ("brown dog", "IsA", "dog")),
        ("vitamin A", "retinol", "EQUI", ("retinol", "Synonym", "vitamin a")),
    ],
)
def test_a_link_implies_an_edge_between_the_words_that_differ(words1, words2, link_type, claim):
    assert implied_edge(words1.split(), words2.split(), link_type).claim == claim


def test_a_correction_that_recurs_is_proposed_while_the_gold_bears_it_out(project, annotator, manager):
    add_pairs(project, 3)
    annotator.submit([DOG, SPRINTS])
    assert proposed(manager) == []
    annotator.submit([DOG, SPRINTS])
    assert proposed(manager) == [("sprints IsA runs", [], 2)]
    annotator.submit([DOG, RUNS])
    assert proposed(manager) == []


def test_a_manager_dismisses_a_proposal_changes_their_mind_and_accepts_it(project, annotator, teammate, manager):
    for person in (annotator, annotator, teammate):
        person.post(f"/api/projects/{project.pk}/proposals/", ASPIRIN)
    assert (proposed(manager), project.edges.count()) == ([("aspirin IsA painkiller", ["annotator", "teammate"], 0)], 0)
    browser, page, dismiss = (
        Browser(manager.user),
        f"/projects/{project.pk}/knowledge/",
        f"/projects/{project.pk}/proposed-edges/",
    )
    manager.put(f"/api{dismiss}", {**ASPIRIN, "dismissed": True})
    assert (proposed(manager), annotator.get(page).context["mine"][0][1]) == ([], "dismissed")
    browser.form(page, dismiss, dismissed="false")()
    assert len(proposed(manager)) == 1
    browser.form(page, f"/projects/{project.pk}/edges/")()
    assert (proposed(manager), str(project.edges.get())) == ([], "aspirin is a kind of painkiller")
    assert annotator.get(page).context["mine"][0][1] == "accepted"
