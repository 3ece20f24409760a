import shutil
import subprocess
from pathlib import Path

import pytest

from aligner import spacy_model
from aligner.errors import ModelError


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(spacy_model, "find_spec", lambda name: None)
    monkeypatch.setattr(shutil, "which", lambda program: program)
    return tmp_path


def installers(monkeypatch, working):
    """Stands in for the two downloads, of which the one that names `working` unpacks a model."""
    tried = []

    def run(command, **options):
        tried.append(command)
        if working in command:
            Path(command[-1], "en_core_web_md", "en_core_web_md-3.8.0").mkdir(parents=True)
        return subprocess.CompletedProcess(command, int(working not in command))

    monkeypatch.setattr(subprocess, "run", run)
    return tried


@pytest.mark.parametrize(("working", "tries"), [("micromamba", 1), ("download", 2)])
def test_the_model_is_installed_once_by_whichever_way_works(empty_cache, monkeypatch, working, tries):
    tried = installers(monkeypatch, working)
    folder = spacy_model.ensure_spacy_model()
    assert folder.is_dir() and folder.is_relative_to(empty_cache)
    assert (spacy_model.ensure_spacy_model(), len(tried)) == (folder, tries)


def test_a_failed_download_says_so(empty_cache, monkeypatch):
    installers(monkeypatch, "neither")
    with pytest.raises(ModelError, match="could not be downloaded"):
        spacy_model.ensure_spacy_model()
