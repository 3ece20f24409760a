"""The English aligner under a lab's own labels."""

from dataclasses import replace

from aligner.catalog import scheme_of
from aligner.loading import load_aligner
from aligner.training import train
from ists.scheme_files import scheme_from
from tests.aligner.examples import GOLD

SCHEME = scheme_from({"name": "own", "labels": [{"name": "same", "starts_from": ["EQUI"]}, {"name": "shift"}]})


def test_a_label_that_starts_from_no_type_is_learnt_and_the_folder_knows_its_scheme(tmp_path):
    def own(link):
        return replace(link, type="same" if link.type == "EQUI" else "shift", score=None, modifiers=())

    gold = [replace(pair, links=tuple(map(own, pair.links))) for pair in GOLD]
    train(gold, tmp_path / "model", scheme=SCHEME, epochs=1)
    (said,) = load_aligner(tmp_path / "model").align(gold[:1])
    assert {each.link for each in said.links} == {*gold[0].links}
    assert scheme_of(tmp_path / "model") == SCHEME
