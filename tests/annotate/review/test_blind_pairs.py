import pytest

from tests.annotate.team import configure


@pytest.fixture(autouse=True)
def all_blind(project, pairs):
    configure(project, blind_percent=100)


def test_a_blind_pair_comes_with_chunks_and_no_links(annotator):
    task = annotator.next()
    assert (task["blind"], task["suggestion"], task["links"], task["chunks2"]) == (True, None, [], [0, 3, 4])


def test_it_cannot_be_suggested_again(annotator):
    task = annotator.next()
    response = annotator.post(f"/api/annotations/{task['id']}/suggest/", {"chunks1": [0], "chunks2": [0]})
    assert response.status_code == 400


def test_a_manager_who_holds_it_cannot_align_it_on_demand(project, manager):
    pair = manager.next()["pair"]
    body = {"pairs": [{"text1": pair["text2"].upper(), "text2": pair["text1"] + "."}]}
    assert "blind" in manager.post(f"/api/projects/{project.pk}/align/", body).json()["detail"]


def test_it_stays_blind_when_the_setting_changes(project, annotator, teammate):
    annotator.post(f"/api/annotations/{annotator.next()['id']}/skip/")
    configure(project, blind_percent=0)
    assert teammate.next()["suggestion"] is None
