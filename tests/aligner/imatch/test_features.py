import numpy as np
import pytest

from aligner.imatch.candidates import REACH, find_candidates
from aligner.imatch.decoding import explain
from aligner.imatch.features import COLUMNS, KNOWLEDGE, compare
from aligner.parsing import parse
from ists.suggestions import Evidence
from tests.aligner.examples import pair

PAIR = pair("The poodles | buy | a sofa | as prices rise", "The dogs | purchase | a couch | as prices fall")


def comparison(graph, of=PAIR):
    return compare(parse([of]), graph)[0]


def table(graph):
    return comparison(graph).features(PAIR.spans1, PAIR.spans2)


@pytest.mark.parametrize(
    ("name", "chunk", "value"),
    [("hyponym1", 0, 1), ("path_similarity", 0, 0.25), ("ppdb", 1, 4.5), ("related", 2, 1), ("antonyms", 3, 0.5)],
)
def test_the_graph_gives_its_features_through_lemmas(graphs, name, chunk, value):
    found = table(graphs["both"])[..., COLUMNS[name]]
    assert found[chunk, chunk] == pytest.approx(value)
    assert not found[~np.eye(4, dtype=bool)].any()


def test_without_a_graph_only_equal_words_are_related():
    found = table(None)
    assert not found[:3, :3, [COLUMNS[name] for name in KNOWLEDGE]].any()
    assert found[1, :, COLUMNS["vectors"]].argmax() == 1


def test_ngrams_are_normalised_and_say_which_side_has_them():
    ngrams = comparison(None, pair("U.S. troops", "US jets")).ngrams((0, 1), (0, 1))
    assert ngrams == {"= usa", "1 troops", "2 jets", "1 usa troops", "2 usa jets"}


def test_evidence_names_the_words_and_credits_the_source(graphs):
    found = comparison(graphs["both"])
    assert [explain(found, one, two) for one, two in zip(PAIR.spans1, PAIR.spans2, strict=True)] == [
        (Evidence("F4", "poodles is a kind of dogs", "WordNet", (("poodle", "IsA", "dog"),), implies="SPE1"),),
        (Evidence("F9", "buy is a paraphrase of purchase", "PPDB"),),
        (Evidence("F2", "sofa means the same as couch", "WordNet", (("couch", "Synonym", "sofa"),), implies="EQUI"),),
        (
            Evidence("F1", "both have prices"),
            Evidence("F3", "rise is the opposite of fall", "WordNet", (("fall", "Antonym", "rise"),), implies="OPPO"),
        ),
    ]


def all_sides(candidates):
    return [candidates.sides(number) for number in range(len(candidates.inputs))]


@pytest.mark.parametrize("size", [1, 2, 3])
def test_candidates_are_subsets_up_to_the_chosen_size_adjacent_or_not(size):
    found = all_sides(find_candidates(comparison(None, pair("red | or | old | cars", "red old cars")), size))
    assert max(len(source) for source, _ in found) == size
    assert (((0, 3), (0,)) in found) == (size > 1)


def test_a_long_pair_keeps_every_single_chunk_and_few_subsets():
    words = " | ".join(f"ship {number}" for number in range(40))
    candidates = find_candidates(comparison(None, pair(words, words)), 3)
    assert sum(len(source) + len(target) == 2 for source, target in all_sides(candidates)) == 40 * 40
    assert len(candidates.sides1) <= 120
    assert max(side[-1] - side[0] for side in candidates.sides1) <= REACH
