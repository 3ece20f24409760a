import pytest

from annotate.projects.projects import create_project
from tests.annotate.team import Person, add_pairs


@pytest.fixture
def project(db):
    return create_project(name="Parks", blind_percent=0)


@pytest.fixture
def pairs(project):
    return add_pairs(project, 3)


@pytest.fixture
def manager(project):
    return Person("manager", project, "manager")


@pytest.fixture
def adjudicator(project):
    return Person("adjudicator", project, "adjudicator")


@pytest.fixture
def annotator(project):
    return Person("annotator", project, "annotator")


@pytest.fixture
def teammate(project):
    return Person("teammate", project, "annotator")


@pytest.fixture
def outsider(project):
    return Person("outsider", project)


@pytest.fixture
def administrator(project):
    return Person("administrator", project, is_staff=True, is_superuser=True)
