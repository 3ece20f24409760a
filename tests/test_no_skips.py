import os
import subprocess
import sys
from pathlib import Path

import pytest

SKIPS = {
    "test": "def test_it(): pytest.skip('no server')",
    "module": "pytest.skip('no server', allow_module_level=True)",
    "gpu": "@pytest.mark.gpu\ndef test_it(): pytest.skip('no server')",
}


@pytest.mark.parametrize(
    ("skip", "ci", "fails"),
    [("test", "true", True), ("module", "true", True), ("gpu", "true", False), ("test", "", False)],
)
def test_a_skip_fails_only_in_ci_and_never_for_the_gpu(tmp_path, skip, ci, fails):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{SKIPS[skip]}\n")
    environment = {
        **os.environ,
        "CI": ci,
        "PYTHONPATH": str(Path(__file__).parent),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    command = [sys.executable, "-m", "pytest", "-p", "no_skips"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert bool(done.returncode) == fails
    assert ("Nothing may be skipped in CI. Skipped: no server" in done.stdout) == fails
