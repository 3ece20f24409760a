import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.sentences import mistaken, simulated_pairs
from ists.intervals import BLOCKS
from ists.links import Link
from ists.measure import Measure
from ists.metric import matched, tally
from ists.pairs import Pair
from ists.scheme_files import SEMEVAL, preset
from ists.scoresheet import Scoresheet, headings


def pair(*links):
    return Pair("1", (*"abc", "."), tuple("xyz"), links=links)


def simulated(seed, count):
    rng, pairs = random.Random(seed), simulated_pairs(seed)
    golds = [next(pairs) for _ in range(count)]
    return [
        (gold, [mistaken(k, rng) if rng.random() < 0.3 else k for k in gold.links[n % 2 :]])
        for n, gold in enumerate(golds)
    ]


def cells(sheet):
    names = headings(sheet.measure.scheme)
    return {(names[row], names[column]): count for (row, column), count in np.ndenumerate(sheet.confusion()) if count}


def test_a_link_is_matched_once_with_the_one_that_it_shares_most_with():
    whole, other = Link((0, 1), (0, 1), "EQUI", 5), Link((2,), (2,), "REL", 2)
    small, large = Link((1,), (1,), "SIMI", 3), Link((0,), (0, 1), "SPE1", 4)
    found = matched(pair(whole, other, Link((3,), (), "NOALI")), [small, large], SEMEVAL)
    assert found == [(whole, large), (other, None), (None, small)]


def test_a_labels_figures_weigh_links_as_the_metric_does():
    gold = pair(Link((0, 1), (0, 1), "EQUI", 5), Link((2,), (2,), "EQUI", 5))
    sheet = Scoresheet.of([(gold, [Link((0, 1), (0, 1), "EQUI", 5), Link((2, 3), (2,), "REL", 2)])], SEMEVAL)
    labels = {each.label: each for each in sheet.by_label()}
    assert labels["EQUI"][1:5] == pytest.approx((2, 1, 1, 2 / 3))
    assert (labels["EQUI"].f1.value, labels["REL"].f1.value) == pytest.approx((0.8, 0))
    assert np.isnan(labels["OPPO"].f1.value)
    assert cells(sheet) == {("EQUI", "EQUI"): 1, ("EQUI", "REL"): 1}


def test_an_edit_needs_its_exact_runs_and_may_lack_a_label():
    gold = pair(Link((0, 1), (0,), "style"), Link((2,), (), "content"))
    sheet = Scoresheet.of([(gold, [Link((0,), (0,), "style"), Link((2,), (), "")])], preset("edits"))
    assert cells(sheet) == {("style", "no link"): 1, ("no link", "style"): 1, ("content", "no label"): 1}
    assert {name: each.value for name, each in sheet.figures().items()} == {"Link": 0.5, "Link+Label": 0}


@pytest.mark.parametrize(("seed", "count"), [(0, 1), (1, 40), (2, BLOCKS + 50)])
def test_part_of_a_sheet_is_the_sheet_of_that_part(seed, count):
    answers = simulated(seed, count)
    kept = np.random.default_rng(seed).random(count) < 0.6
    sheet, some = Scoresheet.of(answers, SEMEVAL), [each for each, keep in zip(answers, kept, strict=True) if keep]
    part, direct = sheet.only(kept), Scoresheet.of(some, SEMEVAL)
    assert repr((part.figures(), part.by_label(), cells(part))) == repr(
        (direct.figures(), direct.by_label(), cells(direct))
    )
    assert part.pairs_in(0, 0).tolist() == direct.pairs_in(0, 0).tolist()
    assert sheet.by_group(kept.astype(int), 2)[1] == pytest.approx(Measure(SEMEVAL).of(some))


@pytest.mark.parametrize("seed", range(3))
def test_the_labels_credit_adds_up_to_the_type_figures(seed):
    def plain(links):
        return tuple(replace(link, modifiers=()) for link in links)

    answers = [(replace(gold, links=plain(gold.links)), plain(said)) for gold, said in simulated(seed, 30)]
    sheet = Scoresheet.of(answers, SEMEVAL)
    assert sheet.credits.sum(axis=1) == pytest.approx(np.sum([tally(*each) for each in answers], axis=0)[[0, 2, 5, 7]])
    assert sum(each.gold_links for each in sheet.by_label()) == sum(
        k.aligned for gold, _ in answers for k in gold.links
    )
