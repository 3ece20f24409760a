import pytest

from tests.annotate.team import add_pairs, configure


@pytest.fixture
def pair(project):
    """One that goes to two people."""
    configure(project, overlap_percent=100)
    return add_pairs(project, 1)[0]
