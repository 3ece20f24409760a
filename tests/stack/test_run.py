"""The `run` script, beside a Python that only records how it is called."""

import shutil
import subprocess

import pytest

from benchmarks.server import CHECKOUT


@pytest.fixture
def run(tmp_path):
    root = tmp_path / "a checkout"
    python = root / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(
        '#!/bin/sh\necho "$PWD: $*" >>"$0.calls"\ncase "$*" in *--requirement*) [ ! -e "$0.offline" ];; esac\n'
    )
    python.chmod(0o755)
    shutil.copy(CHECKOUT / "run", root)
    (root / "requirements.txt").write_text("django==5.2\n")

    def call(*arguments):
        calls = python.with_suffix(".calls")
        calls.write_text("")
        subprocess.run([root / "run", *arguments], cwd=tmp_path, capture_output=True)
        return calls.read_text()

    call.root = root
    return call


def test_it_installs_only_when_the_pins_change_and_stays_in_the_users_folder(run, tmp_path):
    assert "pip install" in run()
    assert run("evaluate", "gold.wa") == f"{tmp_path}: {run.root}/manage.py evaluate gold.wa\n"
    (run.root / "requirements.txt").write_text("django==5.2.1\n")
    assert "pip install" in run()


def test_a_failed_installation_starts_nothing_and_is_tried_again(run):
    offline = run.root / ".venv" / "bin" / "python.offline"
    offline.touch()
    assert "manage.py" not in run()
    offline.unlink()
    assert "pip install" in run()
