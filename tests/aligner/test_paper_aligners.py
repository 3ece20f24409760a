"""What the pointer and iMATCH must both do, with their shipped weights and after training."""

from dataclasses import replace
from itertools import islice

import pytest

from aligner.catalog import model_folder
from aligner.errors import PairTooLong
from aligner.loading import load_aligner
from aligner.training import train
from benchmarks.quality import calibration_error, outcomes, scored
from benchmarks.sentences import simulated_pairs
from ists.links import SCORES
from ists.pairs import MAX_TOKENS, Pair
from ists.reading import read_pairs
from tests.aligner.examples import GOLD, pair


@pytest.fixture(scope="module", params=["pointer", "imatch"])
def aligner(request):
    return load_aligner(request.param)


def links(suggestion):
    return [suggested.link for suggested in suggestion.links]


def test_a_plain_pair_gets_typed_links_with_confidence_runners_up_and_evidence(aligner):
    plain = pair("A black dog | runs | in the park", "In the park | a dog | runs")
    (suggestion,) = aligner.align([plain])
    assert [(link.source, link.target, link.type) for link in links(suggestion)] == [
        ((0, 1, 2), (3, 4), "SPE1"),
        ((3,), (5,), "EQUI"),
        ((4, 5, 6), (0, 1, 2), "EQUI"),
    ]
    assert 0 < suggestion.confidence < 1
    assert any(suggested.evidence for suggested in suggestion.links)
    for suggested in suggestion.links:
        assert 0.3 < suggested.confidence < 1
        assert suggested.link.score in SCORES[suggested.link.type]
        assert suggested.alternatives
        assert suggested.link.type not in {other.type for other in suggested.alternatives}


def test_unrelated_sentences_get_no_confident_link(aligner):
    assert [link for link in aligner.align([GOLD[3]])[0].links if link.confidence > 0.5] == []


def test_a_result_does_not_depend_on_the_batch(aligner):
    pairs = [*GOLD, *islice(simulated_pairs(), 4)]
    for each, together in zip(pairs, aligner.align(pairs), strict=True):
        (alone,) = aligner.align([each])
        assert links(alone) == links(together)
        assert alone.confidence == pytest.approx(together.confidence, abs=1e-3)


def test_gold_links_change_nothing(aligner):
    assert aligner.align(GOLD) == aligner.align([each.without_links() for each in GOLD])


def test_a_pair_without_chunks_is_chunked(aligner):
    (suggestion,) = aligner.align([replace(GOLD[0], chunks1=None, chunks2=None)])
    assert suggestion.chunks1 == GOLD[0].chunks1
    assert suggestion.links


def test_odd_tokens_keep_their_places(aligner):
    odd = pair("[SEP] | \u200b | 🙂 | the {0} harbour", ". | the {0} harbour")
    assert ((3, 4, 5), (1, 2, 3)) in [(link.source, link.target) for link in links(aligner.align([odd])[0])]


def test_the_longest_sentences_are_read_to_their_ends_and_longer_ones_refused(aligner):
    first, second = (*["then"] * (MAX_TOKENS - 2), "green", "parrots"), ("green", "parrots")
    long = Pair("long", first, second, (*range(0, MAX_TOKENS - 2, 6), MAX_TOKENS - 2), (0,))
    assert MAX_TOKENS - 1 in links(aligner.align([long])[0])[-1].source
    with pytest.raises(PairTooLong, match="Pair long"):
        aligner.align([replace(long, tokens1=(*first, "fly"))])


def test_an_empty_graph_is_noted(aligner):
    assert "is not imported" in aligner.notes(None)[0]


def test_retraining_learns_a_projects_own_convention(aligner, tmp_path):
    """This project never links verbs, even equal ones."""
    pairs = [
        replace(each, links=each.links[:1] + each.links[2:], chunks1=None, chunks2=None)
        for each in islice(simulated_pairs(), 32)
    ]
    method = aligner.config["method"]
    train(pairs, tmp_path / "model", method=method, start_from=model_folder(method), epochs=12)
    unseen = [replace(each, links=each.links[:1] + each.links[2:]) for each in islice(simulated_pairs(1), 10)]
    before, after = (scored(unseen, model.align(unseen)) for model in (aligner, load_aligner(tmp_path / "model")))
    assert after.ali > before.ali + 0.03


def test_the_shipped_weights_align_real_pairs_well_with_an_empty_graph(aligner, test_data):
    gold = list(islice(read_pairs(sorted(test_data.glob("semeval2016/STSint.testinput.images.*"))), 60))
    suggestions = aligner.align(gold)
    figures = scored(gold, suggestions)
    assert figures.ali > {"pointer": 0.91, "imatch": 0.88}[aligner.config["method"]]
    assert figures.type_score > 0.55
    assert calibration_error(outcomes(gold, suggestions)[0]) < 0.1
