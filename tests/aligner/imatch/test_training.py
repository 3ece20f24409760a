from dataclasses import replace
from itertools import islice

import pytest

from aligner.imatch import training
from aligner.imatch.decoding import GRID
from aligner.imatch.features import compare
from aligner.imatch.model import UNCALIBRATED, Parts
from aligner.loading import load_aligner
from aligner.options import Options
from aligner.parsing import parse
from benchmarks.quality import scored
from benchmarks.sentences import simulated_pairs
from tests.aligner.examples import GOLD, pair

PAIRS = list(islice(simulated_pairs(), 120))


@pytest.fixture(scope="module", autouse=True)
def few_trees():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("aligner.imatch.forests._TREES", 6)
        yield


@pytest.fixture(scope="module")
def trained(tmp_path_factory, graphs):
    folder = tmp_path_factory.mktemp("imatch")
    training.train(PAIRS[:100], folder, Options(graphs["both"], epochs=6))
    return folder


def test_a_model_learns_links_types_and_scores(trained):
    assert scored(PAIRS[100:], load_aligner(trained).align(PAIRS[100:])).type_score > 0.85


def test_a_folder_holds_no_pickle_and_its_settings_come_from_held_out_pairs(trained, graphs):
    assert sorted(file.name for file in trained.iterdir()) == ["config.json", "forests.skops", "weights.safetensors"]
    aligner = load_aligner(trained)
    assert aligner.parts.calibration != UNCALIBRATED
    assert aligner.parts.weighting in GRID
    assert aligner.notes(graphs["both"]) == []


def test_the_grid_prefers_a_large_alpha_where_gold_joins_chunks():
    joined = pair("old | red cars", "red cars", ([0, 1], [0], "SPE1", 4))
    ali = training.search_grid(compare(parse([joined]), None), lambda found: found.column("maximum"), 2)
    assert {round(score) for weighting, score in ali.items() if weighting.alpha == 2} == {1}
    assert max(score for weighting, score in ali.items() if weighting.alpha < 1) < 0.9


def test_saving_and_loading_changes_nothing(tmp_path, monkeypatch):
    saved, save = [], Parts.save
    monkeypatch.setattr(
        Parts, "save", lambda parts, *args, **record: saved.append(parts) or save(parts, *args, **record)
    )
    training.train(GOLD, tmp_path, Options(epochs=60))
    before = saved[0].suggest([saved[0].decode(each) for each in compare(parse(GOLD), None)])
    assert any(suggestion.links for suggestion in before)
    assert load_aligner(tmp_path).align(GOLD) == before


def test_retraining_learns_new_labels_and_keeps_the_first_forests(trained, tmp_path):
    relabelled = [
        replace(each, links=tuple(replace(link, type="REL", score=2) for link in each.links)) for each in PAIRS
    ]
    training.train(relabelled[:100], tmp_path, Options(start_from=trained, epochs=1))
    aligner = load_aligner(tmp_path)
    assert scored(relabelled[100:], aligner.align(PAIRS[100:])).type_score > 0.85
    assert aligner.parts.forests.vocabulary == load_aligner(trained).parts.forests.vocabulary


def test_a_single_pair_is_enough_to_train(tmp_path):
    training.train([pair("dogs", "dogs", ([0], [0], "EQUI", 5))], tmp_path, Options(epochs=5))
    assert len(load_aligner(tmp_path).align(GOLD)) == len(GOLD)
