import json
import subprocess
from pathlib import Path

from annotate.projects.models import Pair
from annotate.review.work import Work, check

JS = Path(__file__).with_name("js")


def test_the_state_changes_pass_their_own_tests(node_modules):
    done = subprocess.run(["node", "--test", *JS.glob("*.test.js")], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_server_accepts_whatever_keys_and_adjudication_can_make(node_modules):
    made = json.loads(subprocess.check_output(["node", JS / "random_work.js"]))
    works = {Work.from_json(work) for work in made["works"]}
    assert len(works) > 500
    for work in works:
        check(Pair(**made["pair"]), work)
