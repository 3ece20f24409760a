from importlib import import_module

from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from annotate.learning.split import place
from annotate.projects.duplicates import fingerprint
from tests.annotate.learning.stand_in import add_gold


def keys(start, stop):
    return {fingerprint([str(number)], ["x"]) for number in range(start, stop)}


def test_case_order_spacing_and_punctuation_do_not_hide_a_duplicate():
    assert fingerprint(["A", "dog", "."], ["It", "'s", "big"]) == fingerprint(["it's", "BIG"], ["a", "dog"])


def test_moving_a_word_to_the_other_sentence_makes_another_pair():
    assert fingerprint(["a", "b"], ["c"]) != fingerprint(["a"], ["b", "c"])


def test_blind_pairs_are_part_of_the_fifth_and_not_on_top_of_it():
    blind = keys(0, 20)
    sides = place(keys(0, 200), blind, {})
    assert sum(sides.values()) == 40
    assert all(sides[key] for key in blind)


def test_a_run_of_blind_pairs_is_held_out_and_later_gold_makes_up_for_it():
    placed = place(keys(0, 100), set(), {})
    placed |= place(keys(0, 110), keys(100, 110), placed)
    assert sum(placed.values()) == 30
    placed |= place(keys(0, 200), keys(100, 110), placed)
    assert sum(placed.values()) == 40


def test_a_wholly_blind_project_still_trains_on_four_fifths():
    assert sum(place(keys(0, 100), keys(0, 100), {}).values()) == 20


@given(st.lists(st.integers(0, 60), min_size=1, max_size=8))
def test_however_gold_arrives_a_fifth_is_held_out_and_no_pair_is_placed_twice(batches):
    placed, size = {}, 0
    for batch in batches:
        size += batch
        new = place(keys(0, size), set(), placed)
        assert new.keys() == keys(size - batch, size)
        placed |= new
        assert sum(placed.values()) == size // 5


def test_sentences_that_differ_only_in_vowel_signs_are_not_duplicates():
    assert fingerprint(["लड़का", "गया"], ["x"]) != fingerprint(["लड़की", "गयी"], ["x"])


def test_the_upgrade_keeps_such_a_pair_on_its_side(project):
    migration = import_module("annotate.learning.migrations.0006_fingerprints_with_marks")
    (gold,) = add_gold(project, 1)
    sentences = ["लड़की", "गयी"], ["x"]
    project.pairs.filter(pk=gold.pair_id).update(tokens1=sentences[0], tokens2=sentences[1])
    project.placements.create(fingerprint=migration.fingerprint(sentences, str.isalnum), held_out=True)
    migration.keep_sides(apps, None)
    assert project.placements.get(fingerprint=fingerprint(*sentences)).held_out
