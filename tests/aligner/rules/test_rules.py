from dataclasses import replace
from itertools import accumulate, product

import numpy as np
import pytest
from spacy.tokens import Doc

from aligner.parsing import ParsedPair, load_spacy, parse
from aligner.rules import R1, RULES, Finding, Rule, any_rule, apply_rules, evidence_for
from ists.pairs import Pair
from ists.suggestions import Evidence
from knowledge.graph import Graph
from knowledge.store import StoreUnavailable
from knowledge.stores import open_store
from tests.knowledge.samples import edge, fill


def pair(*sentences):
    """Chunks are written with | between them."""
    tokens = [tuple(sentence.replace("|", " ").split()) for sentence in sentences]
    chunks = [tuple(accumulate((len(chunk.split()) for chunk in s.split("|")[:-1]), initial=0)) for s in sentences]
    return Pair("1", *tokens, *chunks)


STRIKE = pair("A drone | kills | four | in N Waziristan", "Four | die | in Pakistan")
TREAT = pair("The dogs | eat | ice cream", "An animal | has | a dessert")


@pytest.fixture
def graph(tmp_path):
    with open_store(tmp_path / "graph.sqlite3") as store:
        fill(
            store,
            edge("waziristan", "PartOf", "pakistan"),
            edge("waziristan", "RelatedTo", "pakistan", weight=9),
            edge("dog", "IsA", "animal"),
            edge("dogs", "FormOf", "dog"),
            edge("ice cream", "IsA", "dessert"),
            edge("ice", "RelatedTo", "cream"),
            edge("the", "RelatedTo", "an"),
        )
        yield Graph(store)


def r1(pair, graph):
    return apply_rules(parse([pair]), graph)[0]["R1"]


def features(finding, cell):
    return {name for name, value in zip(R1.features, finding.features[cell], strict=True) if value}


def test_r1_gives_its_reason_with_the_edges_direction_whichever_sentence_comes_first(graph):
    reason = Evidence("R1", "Waziristan is part of Pakistan", "ConceptNet", (("waziristan", "PartOf", "pakistan"),))
    forward, backward = r1(STRIKE, graph), r1(STRIKE.swapped(), graph)
    assert forward.evidence == {(3, 2): (replace(reason, implies="SPE1"),)}
    assert backward.evidence == {(2, 3): (replace(reason, implies="SPE2"),)}
    assert np.argwhere(forward.matrix).tolist() == [[3, 2]]
    assert features(forward, (3, 2)) == {"PartOf>", "RelatedTo"}
    assert features(backward, (2, 3)) == {"PartOf<", "RelatedTo"}


def test_r1_uses_lemmas_and_bigrams_and_no_function_words(graph):
    assert {cell: [reason.text for reason in reasons] for cell, reasons in r1(TREAT, graph).evidence.items()} == {
        (0, 0): ["dog is a kind of animal"],
        (2, 2): ["ice cream is a kind of dessert"],
    }


def test_r1_uses_words_as_written(graph):
    (reason,) = r1(pair("The dogs | bark", "A dog | barks"), graph).evidence[0, 0]
    assert reason.text == "dogs is a form of dog"


def test_r1_finds_an_imported_phrase_with_a_function_word_in_it(graph):
    longer = Graph(graph.store, [edge("shortness of breath", "Synonym", "dyspnea")])
    assert set(r1(pair("He | has | shortness of breath", "He | has | dyspnea"), longer).evidence) == {(2, 2)}


def test_a_bigram_does_not_cross_chunks(graph):
    assert r1(pair("They | eat | ice | cream", "a dessert"), graph).evidence == {}


def test_the_same_words_on_both_sides_are_no_evidence(graph):
    assert r1(pair("The dogs | eat | ice cream", "The dogs | want | ice cream"), graph).evidence == {}


def test_r1_follows_a_projects_edges_and_mutes(graph):
    own = Graph(graph.store, [edge("eat", "RelatedTo", "dessert", "project")], [edge("dog", "IsA", "animal")])
    found = r1(TREAT, own).evidence
    assert set(found) == {(1, 2), (2, 2)}
    assert [(one.text, one.source, one.own) for one in found[1, 2]] == [
        ("eat is related to dessert", "this project", True)
    ]


def test_a_batch_is_one_look_up_and_finds_what_single_pairs_do(graph, monkeypatch):
    pairs = [STRIKE, TREAT, pair("A dog", "Pakistan"), pair("Waziristan", "An animal")]
    singly = [r1(each, graph).evidence for each in pairs]
    calls, between = [], graph.store.between
    monkeypatch.setattr(graph.store, "between", lambda wanted: calls.append(wanted) or between(wanted))
    assert [found["R1"].evidence for found in apply_rules(parse(pairs), graph)] == singly
    assert len(calls) == 1


def test_without_a_graph_r1_finds_nothing_and_r2_still_works():
    (found,) = apply_rules(parse([TREAT]), None)
    assert found["R1"].features.shape == (3, 3, len(R1.features))
    assert not found["R1"].matrix.any() and found["R2"].matrix[1, 1]


def test_a_store_that_is_down_stops_the_rules(tmp_path):
    with pytest.raises(StoreUnavailable):
        apply_rules(parse([TREAT]), Graph(open_store(tmp_path)))


def test_r2_is_the_papers_syntactic_similarity():
    def doc(words, pos, heads):
        return Doc(load_spacy().vocab, words=words, pos=pos.split(), heads=heads, deps=["dep"] * len(heads))

    both = pair("the dog | runs", "cats | eat | fish now")
    doc1, doc2 = doc(both.tokens1, "DET NOUN VERB", [1, 2, 2]), doc(both.tokens2, "NOUN VERB NOUN ADV", [1, 1, 1, 1])
    found = apply_rules([ParsedPair(both, doc1, doc2)], None)[0]["R2"]
    # the/cats: (1/2 + 1 + 0) / 3. dog/cats: (1 + 0 + 0) / 3. runs/eat: (1 + 1/2 + 1) / 3.
    np.testing.assert_allclose(found.features[..., 0], [[5 / 12, 0, 5 / 12], [0, 5 / 6, 0]], atol=1e-6)
    np.testing.assert_allclose(found.features[..., 1], [[1 / 2, 0, 1 / 2], [0, 5 / 6, 0]], atol=1e-6)
    assert found.evidence == {(1, 1): (Evidence("R2", "same role in both sentences"),)}


def test_a_third_rule_takes_a_few_lines(graph):
    def both_have_numbers(batch, graph):
        def chunks(doc, spans):
            return [i for i, span in enumerate(spans) if any(doc[token].like_num for token in span)]

        reason = (Evidence("R3", "both hold a number"),)
        cells = (product(chunks(p.doc1, p.pair.spans1), chunks(p.doc2, p.pair.spans2)) for p in batch)
        return [Finding.of(parsed, dict.fromkeys(found, reason)) for parsed, found in zip(batch, cells, strict=True)]

    (found,) = apply_rules(parse([STRIKE]), graph, [*RULES, Rule("R3", both_have_numbers)])
    assert any_rule(found)[2, 0] == any_rule(found)[3, 2] == any_rule(found).max() == 1
    assert {"R1", "R3"} <= {reason.rule for reason in evidence_for(found, [(2, 0), (3, 2)])}
