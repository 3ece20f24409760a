"""The shipped multilingual model, on its real encoder."""

from dataclasses import replace

import pytest
import torch

from aligner.catalog import MULTILINGUAL
from aligner.encoder.adapted import load_transformer
from aligner.encoder.hub import Pretrained
from aligner.encoder.multilingual import MultilingualEncoder
from aligner.errors import ModelError
from aligner.loading import load_aligner
from aligner.training import train
from benchmarks.quality import calibration_error
from benchmarks.words import f1
from benchmarks.words_data import WORDS, word_sets
from ists.link_rules import fault
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import PRESETS, preset
from ists.tokens import tokenise
from knowledge.graph import Graph
from knowledge.stores import open_store
from knowledge.tables import own_edge
from tests.aligner.examples import SMALL_ENCODER

HOUSE = Pair("1", tokenise("The white house stands by the river."), tokenise("La casa blanca está junto al río.", "es"))


@pytest.fixture(scope="module")
def aligner():
    return load_aligner(MULTILINGUAL)


def cells(said):
    return [(*each.link.source, *each.link.target) for each in said.links]


def test_the_packed_pass_gives_what_transformers_does(monkeypatch):
    monkeypatch.setattr("aligner.encoder.int8.is_supported", lambda: False)
    pretrained, sentences = Pretrained.named(SMALL_ENCODER), [HOUSE.tokens1, HOUSE.tokens2, HOUSE.tokens1[::-1]]
    encoder, model = MultilingualEncoder(pretrained, (0, 2)), load_transformer(pretrained, 2)
    for tokens, reading in zip(sentences, encoder.read(sentences), strict=True):
        ids = torch.tensor([encoder.tokenizer.encode(list(tokens), is_pretokenized=True).ids])
        assert torch.allclose(reading.pieces[1].cpu(), model(ids).last_hidden_state[0, 1:-1], atol=1e-4)


def test_it_links_words_in_their_other_order_whatever_the_batch(aligner):
    (alone,) = aligner.align([HOUSE], None, WORDS)
    assert {(0, 0), (1, 2), (2, 1), (6, 6), (7, 7)} <= {*cells(alone)}
    assert cells(aligner.align([HOUSE.swapped(), Pair("2", ("a",) * 30, ("b",)), HOUSE], None, WORDS)[2]) == cells(
        alone
    )


def test_it_reaches_the_floor_on_a_language_that_it_was_not_trained_on_and_knows_how_sure_it_is(aligner, test_data):
    pairs = word_sets(test=False)["es"]
    said = aligner.align(pairs, None, WORDS)
    assert f1(pairs, map(cells, said)) >= 0.89
    outcomes = [(x.confidence, x.link in pair.links) for pair, one in zip(pairs, said, strict=True) for x in one.links]
    assert calibration_error(outcomes) < 0.05


def test_chunks_in_another_language_get_links_and_a_schemes_labels(aligner):
    (said,) = aligner.align([HOUSE], None, preset("nli"))
    assert said.links[0].link == Link((0, 1, 2), (0, 1, 2), "equivalent")


@pytest.mark.parametrize("name", PRESETS)
def test_the_oddest_pairs_get_links_that_can_be_saved(aligner, name):
    odd = [Pair("1", ("\u200b",), ("[SEP]", "😀"))]
    odd += [Pair("2", ("qzxjkvw",) * 250, ("qzxjkvw",) * 250)] * (name == "words")
    links = [each.link for said in aligner.align(odd, None, preset(name)) for each in said.links]
    assert len(links) <= 1000 and not any(fault(link, preset(name)) for link in links)


@pytest.mark.parametrize(("name", "label"), [("words", "sure"), ("nli", "contradicts")])
def test_a_projects_own_edge_draws_words_together_under_the_schemes_label(aligner, tmp_path, name, label):
    pair = Pair("1", ("zorp", "fell", "today"), ("yesterday", "it", "was", "quux")).by_word()
    with open_store(tmp_path / "graph.sqlite3") as store:
        (said,) = aligner.align([pair], Graph(store, [own_edge("zorp", "Antonym", "quux")]), preset(name))
    (found,) = (each for each in said.links if 0 in each.link.source)
    assert (3 in found.link.target, found.link.type, found.evidence[0].text) == (
        True,
        label,
        "zorp is the opposite of quux",
    )


def test_retraining_learns_a_labs_habit(aligner, tmp_path):
    (before,) = aligner.align([HOUSE], None, WORDS)
    links = tuple(
        replace(x.link, type="possible") if x.link.source == (0,) else x.link
        for x in before.links
        if x.link.source != (7,)
    )
    train([replace(HOUSE, links=links)] * 16, tmp_path / "model", method=MULTILINGUAL, scheme=WORDS, epochs=20)
    (after,) = load_aligner(tmp_path / "model").align([HOUSE])
    assert {each.link for each in after.links} == {*links}


def test_an_english_model_is_refused_for_words(tmp_path):
    with pytest.raises(ModelError, match="aligns only chunks of English"):
        train([HOUSE], tmp_path / "model", method="imatch", scheme=WORDS)
