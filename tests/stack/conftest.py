import pytest

from benchmarks.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`./run start` with its real workers and the shipped model. Tests share it: each makes a project of its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
