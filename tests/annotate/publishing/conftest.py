import pytest

from tests.annotate.publishing.releasing import Publisher


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "storage"
    return settings.MEDIA_ROOT


@pytest.fixture
def release(manager):
    return Publisher(manager)
