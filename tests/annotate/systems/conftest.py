import pytest

from annotate.jobs.runs import work
from tests.annotate.learning.stand_in import WORSE, StandIn, write_model


@pytest.fixture(autouse=True)
def models(settings, monkeypatch, tmp_path):
    """The English aligners say MISTYPED of every pair, and the multilingual one WORSE."""
    settings.MEDIA_ROOT = tmp_path / "files"
    write_model(tmp_path / "shipped" / "multilingual", "multilingual", WORSE)
    return StandIn(monkeypatch, tmp_path)


@pytest.fixture
def address(project):
    return f"/api/projects/{project.pk}/systems"


@pytest.fixture
def score(manager, address):
    def score(*keys):
        response = manager.post(f"{address}/scores/", {"systems": keys} if keys else {})
        assert response.status_code == 202, response.content
        work("training")
        job = manager.get(f"/api/jobs/{response.json()['id']}/").json()
        assert job["state"] == "done", job
        return job

    return score


@pytest.fixture
def compare(manager, address):
    """The API's answer, with the compared systems also under `by_key`."""

    def compare(**choice):
        response = manager.get(f"{address}/comparison/", choice)
        assert response.status_code == 200, response.content
        return response.json() | {"by_key": {each["key"]: each for each in response.json()["compared"]}}

    return compare
