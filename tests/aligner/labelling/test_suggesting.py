from dataclasses import replace

import pytest
import torch

from aligner.labelling.features import link_features
from aligner.labelling.head import LABELS, LabelHead, fitted
from aligner.labelling.suggesting import offsets_for, relabelled
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import preset, scheme_from
from ists.suggestions import Alternative, SuggestedLink, Suggestion

PAIR = Pair("1", ("a", "b", "c"), ("x", "y", "z")).by_word()
WORDS = torch.eye(6, 8)


def own(*labels, **settings):
    return scheme_from({"name": "own", "labels": list(labels), **settings})


def suggested(scheme, *links, head=None):
    return relabelled(PAIR, Suggestion((), (), links, 0.5), scheme, head, WORDS).links


def typed(name, *alternatives, word=0):
    return SuggestedLink(
        Link((word,), (word,), name, 3), 0.2, tuple(Alternative(*each) for each in alternatives), sides=0.9
    )


def test_the_types_that_one_label_starts_from_add_up():
    (said,) = suggested(preset("nli"), typed("SPE1", ("SIMI", 3, 0.35), ("REL", 2, 0.25)))
    assert (said.link, said.confidence) == (Link((0,), (0,), "related"), pytest.approx(0.9 * 0.6))
    assert said.alternatives == (Alternative("entails", None, 0.4),)


def test_a_link_whose_type_no_label_starts_from_is_left_to_choose_or_gets_the_default():
    labels = {"name": "same", "starts_from": ["EQUI"]}, {"name": "pun"}
    link = typed("SIMI", ("EQUI", 5, 0.3))
    assert [suggested(own(*labels, default=name), link)[0].link.type for name in ("", "pun")] == ["", "pun"]


@pytest.fixture(scope="module")
def head(tmp_path_factory):
    """Word 0 is a pun scored 2, word 1 a rhyme, and word 2 of sentence 1 stands alone as an aside."""
    scheme = own({"name": "pun", "scores": [1, 2]}, {"name": "rhyme"}, {"name": "aside", "sides": "one"})
    links = [
        Link((0,), (0,), "pun", 2),
        Link((1,), (1,), "rhyme"),
        Link((2,), (), "aside"),
        Link((), (2,), "NOALI"),
    ] * 8
    offsets = offsets_for([SuggestedLink(link, 1) for link in links], scheme)
    learnt = fitted(
        link_features(PAIR, links, WORDS), offsets, [x.type for x in links], [x.score for x in links], scheme
    )
    learnt.save(folder := tmp_path_factory.mktemp("head"), LABELS)
    return scheme, LabelHead.load(folder, LABELS)


def test_a_head_gives_labels_and_scores_and_marks_chunks_that_stand_alone(head):
    scheme, learnt = head
    said = suggested(scheme, typed("REL"), typed("REL", word=1), head=learnt)
    assert [each.link for each in said] == [
        Link((0,), (0,), "pun", 2),
        Link((1,), (1,), "rhyme"),
        Link((2,), (), "aside"),
    ]


def test_a_head_follows_its_labels_as_they_are_renamed_added_and_deleted(head):
    scheme = own({"name": "echo", "formerly": ["rhyme"]}, {"name": "new"})
    assert [each.link.type for each in suggested(scheme, typed("REL", word=1), head=head[1])] == ["echo"]
    assert [
        each.link.type for each in suggested(replace(scheme, labels=scheme.labels[1:]), typed("REL"), head=head[1])
    ] == [""]
