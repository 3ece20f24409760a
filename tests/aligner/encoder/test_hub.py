import json
import threading

import pytest

from aligner.encoder import hub
from aligner.errors import ModelError


@pytest.fixture
def folder(tmp_path):
    encoder = {"name": "nobody/no-such-encoder", "revision": "0" * 40}
    (tmp_path / "config.json").write_text(json.dumps({"format": 1, "method": "multilingual", "encoder": encoder}))
    return tmp_path


def test_a_download_reports_its_bytes_in_the_callers_thread_and_its_failure_by_name(folder, monkeypatch):
    heard, told = threading.Event(), []

    def download(name, file, revision, tqdm_class):
        with tqdm_class(total=1000, initial=100, unit="B") as bar:
            bar.update(300)
            heard.wait(10)
        raise OSError("the line dropped")

    def report(*progress):
        told.append((*progress, threading.current_thread()))
        heard.set()

    monkeypatch.setattr(hub, "hf_hub_download", download)
    with pytest.raises(ModelError, match=r"no-such-encoder could not be downloaded.*the line dropped"):
        hub.fetch_encoders(folder, report)
    assert told[0] == ("nobody/no-such-encoder", 400, 1000, threading.current_thread())
