import gc
import json
import shutil
import weakref
from dataclasses import replace
from itertools import islice
from statistics import mean

import pytest
import torch

from aligner.calibration import Confidence
from aligner.catalog import SHIPPED, read_config
from aligner.default.beliefs import believe
from aligner.default.features import FEATURES, cell_features
from aligner.default.model import load_network, save_network
from aligner.default.network import Network, Shape
from aligner.encoder.hub import Pretrained
from aligner.errors import ModelError
from aligner.loading import load_aligner
from aligner.training import split, train
from benchmarks.sentences import simulated_pairs
from ists.links import meanings
from tests.aligner.examples import GOLD, SMALL_ENCODER

UNCHUNKED = [replace(pair, chunks1=None, chunks2=None) for pair in GOLD]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "first"
    train(GOLD, folder, encoder=SMALL_ENCODER, epochs=50, trained_on={"files": ["mine.wa"]})
    return folder


def said(folder, pairs):
    return [meanings(one.link for one in suggestion.links) for suggestion in load_aligner(folder).align(pairs)]


def test_a_model_learns_its_gold_with_many_to_many_links_and_modifiers(trained):
    assert said(trained, GOLD) == [meanings(pair.links) for pair in GOLD]


def test_a_model_with_teachers_learns_from_more_pairs_than_its_gold(tmp_path):
    heard = []
    train(UNCHUNKED, tmp_path / "model", encoder=SMALL_ENCODER, epochs=2, teachers=2, progress=heard.append)
    stages = list(dict.fromkeys(progress.stage for progress in heard))
    assert stages == ["Applying the rules", "Training teacher 1", "Training teacher 2", "Training the aligner"]
    assert max(progress.steps for progress in heard if progress.stage == "Applying the rules") > len(GOLD)
    assert read_config(tmp_path / "model")["teachers"] == 2
    assert len(load_aligner(tmp_path / "model").align(GOLD)) == len(GOLD)


def test_a_folder_holds_json_and_safetensors_and_says_what_it_was_trained_on(trained):
    files = sorted(path.relative_to(trained).as_posix() for path in trained.rglob("*.*"))
    assert files == [
        "calibration.json",
        "chunker/config.json",
        "chunker/weights.safetensors",
        "config.json",
        "weights.safetensors",
    ]
    assert read_config(trained)["trained_on"] == {"pairs": 4, "files": ["mine.wa"]}
    assert (trained / "weights.safetensors").stat().st_size < 5_000_000


def test_saving_and_loading_changes_nothing(tmp_path):
    network = Network(Pretrained.named(SMALL_ENCODER), Shape(len(FEATURES))).eval()
    for weight in network.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.05)
    save_network(network, tmp_path)
    features, _ = cell_features(GOLD, None)
    before, after = believe(network, GOLD, features), believe(load_network(tmp_path), GOLD, features)
    assert [field.tolist() for one in before for field in one] == [field.tolist() for one in after for field in one]


CORRECTED = replace(GOLD[0], links=(*GOLD[0].links[:2], replace(GOLD[0].links[2], type="REL")))


def test_one_correction_becomes_the_runner_up_of_a_sure_link_and_keeps_the_rest(trained, tmp_path):
    train([CORRECTED], tmp_path / "next", start_from=trained, epochs=40)
    before, after = (load_aligner(folder).align(GOLD[:1])[0].links[2] for folder in (trained, tmp_path / "next"))
    assert before.alternatives[0].type != after.alternatives[0].type == "REL"
    assert after.confidence < before.confidence - 0.1
    assert said(tmp_path / "next", GOLD[1:2]) == [meanings(GOLD[1].links)]


def test_much_gold_overrules_what_the_model_was_sure_of(trained, tmp_path):
    gold = [replace(pair, chunks1=None, chunks2=None) for pair in (CORRECTED, GOLD[1])]
    train(gold * 400, tmp_path / "next", start_from=trained, epochs=1)
    assert said(tmp_path / "next", GOLD[:2]) == [meanings(CORRECTED.links), meanings(GOLD[1].links)]


def test_the_chunker_never_learns_from_derived_chunks(trained, tmp_path):
    train(UNCHUNKED, tmp_path / "next", start_from=trained, epochs=1)
    weights = "chunker/weights.safetensors"
    assert (tmp_path / "next" / weights).read_bytes() == (trained / weights).read_bytes()


def test_without_true_chunks_a_new_model_gets_the_shipped_chunker_and_a_seed_repeats(tmp_path):
    for name in ("one", "two"):
        train(UNCHUNKED, tmp_path / name, encoder=SMALL_ENCODER, epochs=1, seed=3)
    assert read_config(tmp_path / "one" / "chunker") == read_config(SHIPPED / "chunker")
    assert len({(tmp_path / name / "weights.safetensors").read_bytes() for name in ("one", "two")}) == 1


def test_an_aborted_run_leaves_nothing_behind(tmp_path):
    def stop(progress):
        if progress.stage == "Training the chunker":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(GOLD, tmp_path / "model", encoder=SMALL_ENCODER, epochs=1, progress=stop)
    assert list(tmp_path.iterdir()) == []


def test_a_model_is_never_overwritten(trained):
    with pytest.raises(ModelError, match="already exists"):
        train(GOLD, trained)


@pytest.mark.parametrize(
    ("pairs", "arguments", "message"),
    [
        ([], {}, "nothing to learn"),
        ([GOLD[0], GOLD[1].without_links()], {}, "Pair 2 has no gold links"),
        (GOLD, {"method": "magic"}, "no method 'magic'"),
        (GOLD, {"epochs": 0}, "at least one epoch"),
        (GOLD, {"teachers": -1}, "cannot be negative"),
        (GOLD, {"teachers": 2, "method": "imatch"}, "can have teachers"),
        (GOLD, {"teachers": 2, "start_from": SHIPPED / "default"}, "can have teachers"),
        (GOLD, {"method": "imatch", "start_from": SHIPPED / "default"}, "cannot continue"),
    ],
)
def test_a_bad_request_is_refused_at_once(tmp_path, pairs, arguments, message):
    with pytest.raises(ModelError, match=message):
        train(pairs, tmp_path / "model", **arguments)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda config: config["encoder"].update(sha256="0" * 64), "is not the one that this model was trained on"),
        (lambda config: config["shape"].update(looks=1), "does not hold the weights"),
        (lambda config: config["features"].pop(), "does not hold the weights"),
        (lambda config: config["features"].append("R9 rhyme"), "needs 'R9 rhyme'"),
        (lambda config: config.update(format=99), "does not describe a model"),
        (lambda config: config.update(method="os"), "not one of default"),
        (lambda config: config.pop("shape"), "is damaged"),
    ],
)
def test_a_damaged_folder_or_changed_encoder_is_an_error(trained, tmp_path, damage, message):
    folder = shutil.copytree(trained, tmp_path / "copy")
    config = read_config(folder)
    damage(config)
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=message):
        load_aligner(folder)


def test_a_name_that_is_no_model_is_an_error():
    with pytest.raises(ModelError, match="defualt is not a model"):
        load_aligner("defualt")


def test_confidence_is_fitted_to_held_out_gold_and_kept_in_the_folder(trained, tmp_path):
    """In the held-out gold one link in three has another type than the model has learnt."""
    train(GOLD, tmp_path / "next", start_from=trained, epochs=1, held_out=[CORRECTED] * 30)
    before, after = (
        mean(one.confidence for one in load_aligner(folder).align(GOLD[:1])[0].links)
        for folder in (trained, tmp_path / "next")
    )
    assert before > 0.8
    assert after == pytest.approx(2 / 3, abs=0.05)
    train(GOLD, tmp_path / "later", start_from=tmp_path / "next", epochs=1)
    assert Confidence.load(tmp_path / "later") == Confidence.load(tmp_path / "next")


def test_a_pair_that_one_version_holds_out_is_held_out_of_the_next_in_either_order():
    pairs = list(islice(simulated_pairs(), 600))
    (taught, held), (_, later) = split(pairs[:300]), split([pair.swapped() for pair in pairs])
    assert 20 <= len(held) == 300 - len(taught)
    assert {pair.id for pair in held} == {pair.id for pair in later if int(pair.id) <= 300}
    assert split(pairs[:50]) == (pairs[:50], [])


def test_a_damaged_calibration_is_an_error_naming_the_file(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy")
    (folder / "calibration.json").write_text('{"link": "steep"}')
    with pytest.raises(ModelError, match=r"calibration\.json cannot be read"):
        load_aligner(folder)


def test_models_share_their_word_embeddings_and_a_dropped_one_is_freed_at_once(trained):
    one, other = load_aligner(trained), load_aligner(trained)
    one.align(UNCHUNKED)
    encoders = [one.network.encoder, one.chunker.encoder, other.network.encoder]
    assert len({id(encoder.transformer.get_input_embeddings()) for encoder in encoders}) == 1
    layers = [weakref.ref(encoder.transformer.encoder) for encoder in encoders]
    gc.disable()
    try:
        del one, encoders
        assert [layer() is None for layer in layers] == [True, True, False]
    finally:
        gc.enable()
