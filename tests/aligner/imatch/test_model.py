import json
import shutil
from dataclasses import replace

import pytest

from aligner.catalog import model_folder
from aligner.errors import ModelError
from aligner.imatch.candidates import find_candidates
from aligner.imatch.decoding import Weighting, match
from aligner.imatch.features import compare
from aligner.imatch.forests import Forests
from aligner.loading import load_aligner
from aligner.parsing import parse
from tests.aligner.examples import GOLD, pair


@pytest.fixture(scope="module")
def aligner():
    return load_aligner("imatch")


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(model_folder("imatch"), tmp_path / "model")


def test_alpha_decides_between_a_joined_link_and_its_best_part():
    candidates = find_candidates(compare(parse([pair("picks | it | up", "picks up")]), None)[0], 2)

    def chosen(alpha):
        return [candidates.sides(k)[0] for k in match(candidates, candidates.column("maximum"), Weighting(alpha, 0.4))]

    assert chosen(0.2) == [(0,)]
    assert chosen(1.5) == [(0, 2)]


def test_the_shipped_model_links_chunks_that_are_not_adjacent(aligner):
    split = pair("Bulb A | is | still | contained | in a closed path", "Bulb A | is contained | in a closed path")
    assert ((2, 4), (2, 3)) in [(each.link.source, each.link.target) for each in aligner.align([split])[0].links]


def test_it_says_which_sources_it_runs_without(aligner, graphs):
    assert [note.split()[0] for note in aligner.notes(None)] == ["WordNet", "PPDB"]
    assert [note.split()[0] for note in aligner.notes(graphs["wordnet"])] == ["PPDB"]
    assert aligner.notes(graphs["both"]) == [
        "This imatch model was trained without PPDB. Retrain it to make use of F9."
    ]


def test_a_source_that_training_never_saw_changes_no_link_or_confidence(aligner, graphs):
    paraphrase = pair("They | buy | bread", "They | purchase | bread")
    with_it, without = (aligner.align([paraphrase], graph)[0] for graph in (graphs["ppdb"], None))
    assert with_it != without
    assert [replace(each, evidence=()) for each in with_it.links] == [replace(e, evidence=()) for e in without.links]


def test_the_size_of_subsets_is_a_setting_of_the_folder(copy):
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps({**config, "max_subset": 3}))
    assert load_aligner(copy).parts.max_subset == 3
    assert load_aligner(copy).align(GOLD[:1])[0].links
    (copy / "config.json").write_text(json.dumps({**config, "max_subset": 4}))
    with pytest.raises(ModelError, match="must be 1, 2 or 3"):
        load_aligner(copy)


def test_damaged_forests_are_an_error_naming_the_file(copy):
    path = copy / "forests.skops"
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(ModelError, match=r"forests\.skops cannot be read"):
        load_aligner(copy)


def test_a_tree_that_points_outside_itself_is_refused(tmp_path):
    forests = Forests.load(model_folder("imatch") / "forests.skops")
    small = Forests(forests.vocabulary, forests.forests[:1])
    small.forests[0].estimators_[0].tree_.children_left[0] = 10**6
    small.save(tmp_path / "forests.skops")
    with pytest.raises(ModelError, match="points outside"):
        Forests.load(tmp_path / "forests.skops")
