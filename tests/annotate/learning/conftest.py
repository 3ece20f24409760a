import pytest

from annotate.jobs.runs import work
from annotate.learning.runs import request_retraining
from tests.annotate.learning.stand_in import StandIn


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def trainer(monkeypatch, tmp_path):
    """Takes the networks' place, so that a test decides what a model says and what happens in mid-training."""
    return StandIn(monkeypatch, tmp_path)


@pytest.fixture
def retrain(project):
    def run(which=project):
        retraining = request_retraining(project=which)
        work("training")
        return type(retraining).objects.get(pk=retraining.pk)

    return run
