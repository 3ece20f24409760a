"""The scripts in docs/api.md, run as they are printed."""

import re
import subprocess
import sys
import zipfile

from benchmarks.server import CHECKOUT

API_SCRIPT, LIBRARY_SCRIPT = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs" / "api.md").read_text(), re.DOTALL)


def run(script, folder, environment):
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_api_script_goes_from_import_to_export(server, tmp_path):
    token = server.client().call("POST", "/api/tokens/", json={"name": "docs"})["secret"]
    settings = {"LIGATURE_URL": server.url, "LIGATURE_TOKEN": token, "NO_PROXY": "127.0.0.1"}
    assert run(API_SCRIPT, tmp_path, server.environment | settings) == "2 pairs exported\n"
    assert "// Prices fall\n" in zipfile.ZipFile(tmp_path / "gold.zip").read("Scripted.wa").decode()


def test_the_library_script_prints_typed_links(server, tmp_path):
    assert "A brown dog <==> A dog: SPE1 4" in run(LIBRARY_SCRIPT, tmp_path, server.environment)
