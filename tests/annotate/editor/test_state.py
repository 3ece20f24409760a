import json
import subprocess
from pathlib import Path

import pytest

from annotate.projects.models import Pair, Project, scheme_as_text
from annotate.review.work import Work, check
from ists.scheme_files import PRESETS, preset

JS = Path(__file__).with_name("js")


def test_the_state_changes_pass_their_own_tests(node_modules):
    done = subprocess.run(["node", "--test", *JS.glob("*.test.js")], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", PRESETS)
def test_the_server_accepts_whatever_keys_and_adjudication_can_make(name, node_modules):
    made = json.loads(subprocess.check_output(["node", JS / "random_work.js", name]))
    works = {Work.from_json(work, preset(name)) for work in made["works"]}
    assert len(works) > 500
    pair = Pair(project=Project(scheme_text=scheme_as_text(preset(name))), **made["pair"])
    for work in works:
        check(pair, work, finished=False)
