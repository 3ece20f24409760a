from itertools import islice

import pytest
import torch

from aligner.options import Options
from aligner.pointer import training
from aligner.pointer.decoding import point
from aligner.pointer.features import encode
from aligner.pointer.model import Parts
from aligner.pointer.network import CONFIGURATIONS
from benchmarks.sentences import simulated_pairs
from tests.aligner.examples import GOLD, SMALL_ENCODER

PAIRS = list(islice(simulated_pairs(), 60))


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_configuration_learns_and_saving_and_loading_changes_nothing(name, tmp_path, monkeypatch):
    saved, save = [], Parts.save
    monkeypatch.setattr(
        Parts, "save", lambda parts, *args, **record: saved.append(parts) or save(parts, *args, **record)
    )
    torch.manual_seed(0)
    training.train(PAIRS[:48], tmp_path, Options(encoder=SMALL_ENCODER, epochs=15), CONFIGURATIONS[name])
    loaded = Parts.load(tmp_path)
    unseen = encode(PAIRS[48:], loaded.vectors, None)
    assert loaded.network.configuration == CONFIGURATIONS[name]
    assert training.ali(loaded.network, unseen) > 0.9
    assert [point(loaded.network, each) for each in unseen] == [point(saved[0].network, each) for each in unseen]


def test_training_stops_five_epochs_after_the_best(tmp_path, monkeypatch):
    scores = iter([0.1, 0.9, *[0.5] * 50])
    monkeypatch.setattr(training, "ali", lambda network, examples: next(scores))
    heard = []
    training.train(GOLD, tmp_path, Options(epochs=50, progress=heard.append), CONFIGURATIONS["M2"])
    assert (heard[-1].step, heard[-1].steps) == (7, 50)


def test_held_out_pairs_are_never_taught():
    taught, held_out = training.split(range(400), seed=0)
    assert len(held_out) == 50
    assert sorted(taught + held_out) == list(range(400))
