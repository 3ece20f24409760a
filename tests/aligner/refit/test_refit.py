"""Heads on the shipped models."""

from dataclasses import replace

import pytest

from aligner.errors import ModelError
from aligner.loading import load_aligner
from aligner.refit.model import Heads
from aligner.refit.training import Refitter
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import SEMEVAL, preset

ANIMALS = ("dog", "cat", "horse", "bird", "fox", "goat", "duck", "bear", "cow", "pig", "hen", "wolf", "mouse", "frog")


def in_words(animal):
    """This lab links an article to the other sentence's noun."""
    links = tuple(Link((i,), (j,), "sure") for i, j in ((0, 1), (1, 1), (2, 2)))
    return Pair(animal, ("the", animal, "sleeps"), ("one", animal, "naps"), links=links).by_word()


def edited(animal):
    links = (Link((2,), (2,), "grammar"), Link((), (4, 5), "content"))
    one, two = f"the {animal} run far", f"the {animal} runs far from home"
    return Pair(animal, tuple(one.split()), tuple(two.split()), links=links).by_word()


def in_chunks(animal):
    """This lab finds sleeping and napping merely related."""
    links = (Link((0, 1), (0, 1), "EQUI", 5), Link((2,), (2,), "REL", 2))
    return Pair(animal, ("the", animal, "sleeps"), ("the", animal, "naps"), (0, 2), (0, 2), links)


def links_of(suggestion):
    return {each.link for each in suggestion.links}


@pytest.fixture(scope="module")
def shipped():
    return {name: load_aligner(name) for name in ("default", "multilingual")}


@pytest.mark.parametrize(
    ("method", "scheme", "made"),
    [
        ("multilingual", preset("words"), in_words),
        ("multilingual", preset("edits"), edited),
        ("default", SEMEVAL, in_chunks),
    ],
)
def test_a_saved_model_has_learnt_the_labs_habit_and_says_what_the_gate_scored(shipped, tmp_path, method, scheme, made):
    foundation, gold = shipped[method], [made(animal) for animal in ANIMALS]
    asked = [replace(pair, chunks1=None, chunks2=None, links=None) for pair in gold]
    refitter = Refitter(foundation, scheme)
    sheets = refitter.read(asked, None)
    heads = refitter.fit([refitter.lesson(sheet, pair) for sheet, pair in zip(sheets[1:], gold[1:], strict=True)])
    heads.save(tmp_path / "model", foundation.folder, scheme)
    refitted = load_aligner(tmp_path / "model")

    assert refitted.foundation is foundation, "a worker does not load the encoder again"
    before = links_of(foundation.align(asked[:1], None, scheme)[0])
    assert set(refitter.answer(Heads(), sheets[0])) == before != set(gold[0].links)
    assert set(refitter.answer(heads, sheets[0])) == set(gold[0].links)
    raw, chunked = refitted.align([asked[0], gold[0]])
    assert links_of(raw) == links_of(chunked) == set(gold[0].links)


def test_heads_leave_material_that_is_unlike_their_gold_alone(shipped):
    refitter, gold = Refitter(shipped["multilingual"], preset("words")), [*map(in_words, ANIMALS)]
    other = Pair("other", ("the", "senate", "voted", "on", "Tuesday"), ("one", "senate", "vote", "took", "place"))
    *sheets, far = refitter.read([*gold, other], None)
    heads = refitter.fit([*map(refitter.lesson, sheets, gold)])
    (scope,) = heads.scopes.values()
    assert (sum(scope.weight(sheet) == 1 for sheet in sheets) >= 13, scope.weight(far)) == (True, 0)
    assert refitter.answer(heads, far) == refitter.answer(Heads(), far)


def test_each_pair_is_read_once_and_one_that_is_too_long_is_left_out(shipped):
    refitter, pairs = Refitter(shipped["multilingual"], preset("words")), [*map(in_words, ANIMALS[:2])]
    (first,) = refitter.read(pairs[:1], None)
    again, second, long = refitter.read([*pairs, Pair("long", ("a",) * 251, ("b",))], None)
    assert (again is first, second.pair.id, second.pair.links, long) == (True, "cat", None, None)


def test_damaged_heads_are_refused_by_name(shipped, tmp_path):
    Heads().save(tmp_path / "model", shipped["multilingual"].folder, preset("words"))
    (tmp_path / "model" / "refit.safetensors").write_bytes(b"not tensors")
    with pytest.raises(ModelError, match=r"refit\.safetensors cannot be read"):
        load_aligner(tmp_path / "model")
