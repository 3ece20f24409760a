import shutil
import subprocess
from pathlib import Path

import pytest

from aligner import parsing
from aligner.errors import ModelError
from ists.pairs import Pair


def test_parses_keep_the_pairs_tokens_and_form_one_tree():
    pair = Pair("1", ("U.S.-led", "dogs", "can't", "run", ".", "Cats", "sleep", "."), ("Hello",))
    (parsed,) = parsing.parse([pair])
    assert tuple(token.text for token in parsed.doc1) == pair.tokens1
    assert parsed.doc1[1].lemma_ == "dog"
    assert sum(token.head == token for token in parsed.doc1) == 1
    assert parsed.swapped().doc1.text.strip() == "Hello"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(parsing.spacy.util, "is_package", lambda name: False)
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
    folder = parsing.ensure_spacy_model()
    assert folder.is_dir() and folder.is_relative_to(empty_cache)
    assert (parsing.ensure_spacy_model(), len(tried)) == (folder, tries)


def test_a_failed_download_says_so(empty_cache, monkeypatch):
    installers(monkeypatch, "neither")
    with pytest.raises(ModelError, match="could not be downloaded"):
        parsing.ensure_spacy_model()
