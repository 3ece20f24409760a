from contextlib import ExitStack

import pytest

from benchmarks.server import Server, wait_for
from tests.stack.distributed import Distributed
from tests.stack.graph import write_conceptnet
from tests.stack.main_job import do_main_job
from tests.stack.teammate import Teammate


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`./run start` with its real workers and the shipped model. Tests share it: each makes a project of its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def distributed(server, tmp_path_factory):
    """The distributed stack of a lab that has moved to it from `server`, with the project at `moved`."""
    folder = tmp_path_factory.mktemp("distributed")
    with ExitStack() as cleanup:
        stack = Distributed(folder, cleanup)
        stack.moved = do_main_job(server.client(), "Moved")
        server.run("backup", folder / "backup.zip")
        stack.run("import_knowledge", write_conceptnet(folder))
        stack.run("restore", folder / "backup.zip")
        stack.password = server.password
        with stack:
            stack.start_workers()
            client = stack.client()
            wait_for(lambda: client.call("GET", "/health/")["status"] == "ok", "the workers to start")
            yield stack


@pytest.fixture(params=["server", "distributed"])
def stack(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def browse(chromium, server):
    """Opens an address in a new person's browser. A script error in any of them fails the test."""
    contexts, errors = [], []

    def visit(address):
        contexts.append(chromium.new_context(base_url=server.url, viewport={"width": 1280, "height": 800}))
        contexts[-1].on("weberror", lambda error: errors.append(str(error.error)))
        return Teammate(contexts[-1].new_page(), address)

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
