from pathlib import Path

import pytest

from knowledge.edges import Synset
from knowledge.importers import wordnet
from knowledge.importers.lines import BadSource
from knowledge.importing import import_source
from tests.knowledge.samples import edge, wordnet_folder


@pytest.fixture
def folder(tmp_path):
    return wordnet_folder(tmp_path / "dict")


@pytest.mark.parametrize("place", ["dict", "dict/data.noun", ""])
def test_pointers_become_edges_between_words(embedded, folder, place):
    import_source(embedded, folder.parent / place, source="wordnet")
    found = embedded.neighbours(["paris", "cold", "ran", "puppy"], source="wordnet")
    assert {" ".join(each.claim) for each in found} == {
        "paris PartOf france",
        "chilly Synonym cold",
        "cold Antonym hot",
        "coldly DerivedFrom cold",
        "ran FormOf run",
        "puppy IsA dog",
        "puppy IsA domestic dog",
    }


@pytest.mark.parametrize("name", ["data.noun", "data.verb", "index.noun"])
@pytest.mark.parametrize("whole_line", [True, False])
def test_a_cut_file_is_reported(embedded, folder, name, whole_line):
    text = (folder / name).read_text()
    (folder / name).write_text(text[: text.rindex("\n", 0, -1) + (1 if whole_line else 6)])
    with pytest.raises(BadSource, match="truncated"):
        import_source(embedded, folder, source="wordnet")
    assert embedded.counts() == {}


def test_another_file_is_refused(embedded, folder):
    with pytest.raises(BadSource, match="is not a WordNet folder"):
        import_source(embedded, folder / "verb.exc", source="wordnet")


def test_the_real_wordnet_is_read_whole():
    if not Path("/usr/share/wordnet/index.noun").exists():
        pytest.skip("Debian's wordnet-base is not installed")
    synsets, missing = 0, {edge("dog", "IsA", "canine", "wordnet"), edge("paris", "PartOf", "france", "wordnet")}
    for record in wordnet.read(Path("/usr/share/wordnet"), lambda *_: None):
        synsets += isinstance(record, Synset)
        missing.discard(record)
    assert (synsets, missing) == (117_659, set())
