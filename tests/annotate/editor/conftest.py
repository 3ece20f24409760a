import shutil
from pathlib import Path

import pytest

from tests.annotate.editor.driving import Browser


@pytest.fixture
def browser(chromium, live_server, project):
    """Opens browsers. A script error or a breach of the content security policy fails the test."""
    opened = []

    def open_as(person, **options):
        opened.append(Browser(chromium, live_server.url, person, **options))
        return opened[-1]

    yield open_as
    for each in opened:
        each.context.close()
    assert [error for each in opened for error in each.errors] == []


@pytest.fixture
def editor(browser, annotator, pairs):
    """The annotator's editor on pair 1: [A dog] [runs] [in park 1] and [A brown dog] [sprints] [outside]."""
    return browser(annotator).annotate("1")


@pytest.fixture(scope="session")
def node_modules():
    folder = Path(__file__).parents[3] / "node_modules"
    if not (shutil.which("node") and folder.is_dir()):
        pytest.skip("The editor's development tools are not installed: run npm ci")
    return folder
