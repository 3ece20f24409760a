import random
from dataclasses import replace
from functools import partial

import pytest

from annotate.learning import gate, scores
from annotate.suggestions.verdict import Hand, Verdict
from ists.links import Link
from ists.metric import evaluate
from ists.pairs import Pair
from ists.scheme_files import SEMEVAL

compare, beats_chance, decide = (partial(f, scheme=SEMEVAL) for f in (scores.compare, scores.beats_chance, gate.decide))

TYPES = ("EQUI", "EQUI", "EQUI", "SIMI", "SPE1", "REL")
LINKS = tuple(Link((i,), (i,), kind, 4) for i, kind in enumerate(TYPES))
GOLD = [Pair(str(number), tuple("abcdef"), tuple("uvwxyz"), links=LINKS) for number in range(40)]


def mistyped(count):
    return [replace(link, type="OPPO") for link in LINKS[:count]] + list(LINKS[count:])


def verdict(candidate, live, gold=GOLD, hands=()):
    return decide(compare(gold, candidate, live, hands=hands), len(gold))


def test_the_figures_are_the_official_metrics():
    answers = [mistyped(number % 3)[: 4 + number % 2] for number in range(40)]
    official = evaluate(GOLD, [replace(pair, links=tuple(links)) for pair, links in zip(GOLD, answers, strict=True)])
    assert compare(GOLD, answers, [LINKS] * 40).candidate == pytest.approx(official)


def test_the_bootstrap_is_paired_so_a_steady_gain_on_uneven_pairs_has_no_spread():
    gain = compare(GOLD, [mistyped(n % 4) for n in range(40)], [mistyped(n % 4 + 1) for n in range(40)]).type_score_gain
    assert tuple(gain) == pytest.approx((1 / 6, 1 / 6, 1 / 6))


def test_the_interval_is_as_wide_as_theory_says():
    gain = compare(GOLD, [LINKS] * 40, [mistyped(6), LINKS] * 20).type_score_gain
    margin = 1.96 * 0.5 / 40**0.5
    assert tuple(gain) == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=0.02)


def test_a_better_candidate_is_promoted():
    assert verdict([LINKS] * 40, [mistyped(1)] * 40)[0]


def test_an_equal_candidate_is_not():
    assert verdict([LINKS] * 40, [LINKS] * 40) == (False, "Type+Score is not better: +0.000 (+0.000 to +0.000).")


def test_better_types_do_not_excuse_worse_alignment():
    promoted, reason = verdict([LINKS[1:]] * 40, [mistyped(3)] * 40)
    assert not promoted
    assert "alignment is worse beyond noise" in reason


def test_a_dip_in_alignment_within_noise_is_accepted():
    candidate = [LINKS[1:], *[LINKS] * 39]
    assert compare(GOLD, candidate, [mistyped(3)] * 40).ali_gain.value < 0
    assert verdict(candidate, [mistyped(3)] * 40)[0]


def test_under_thirty_pairs_it_says_how_many_more_are_needed():
    promoted, reason = verdict([LINKS] * 29, [mistyped(3)] * 29, GOLD[:29])
    assert not promoted
    assert "has 29: it needs 1 more" in reason
    assert verdict([LINKS] * 30, [mistyped(3)] * 30, GOLD[:30])[0]


def test_guessing_the_commonest_type_wins_on_scrambled_gold_and_is_not_promoted():
    shuffler = random.Random(0)
    scrambled = [replace(p, links=tuple(replace(k, type=shuffler.choice(TYPES)) for k in LINKS)) for p in GOLD]
    guesses = [[replace(link, type="EQUI") for link in LINKS]] * 40
    assert compare(scrambled, guesses, [LINKS] * 40).type_score_gain.low > 0
    promoted, reason = verdict(guesses, [LINKS] * 40, scrambled)
    assert not promoted
    assert "no better than chance" in reason


def test_gold_with_a_single_type_is_not_taken_for_noise():
    assert beats_chance([replace(pair, links=LINKS[:3]) for pair in GOLD], [LINKS[:3]] * 40)


def erring(shuffler, rate):
    return [replace(link, type="OPPO") if shuffler.random() < rate else link for link in LINKS]


def promotions(candidate_errs, decisions):
    """On thirty pairs that differ in how hard they are. The live model errs on three links in ten."""
    shuffler, promoted = random.Random(0), 0
    for _ in range(decisions):
        hard = [2 * shuffler.random() for _ in range(30)]
        candidate, live = ([erring(shuffler, rate * each) for each in hard] for rate in (candidate_errs, 0.3))
        promoted += verdict(candidate, live, GOLD[:30])[0]
    return promoted


def test_of_a_hundred_candidates_that_are_no_better_at_most_five_are_promoted():
    assert promotions(0.3, 100) <= 5


def test_thirty_pairs_are_mostly_enough_for_one_that_halves_the_errors():
    assert promotions(0.15, 10) >= 7


def test_a_gain_within_noise_is_not_promoted():
    promoted, reason = verdict([LINKS] * 40, [*[mistyped(1)] * 3, *[LINKS] * 37])
    assert not promoted
    assert "may be noise" in reason


def test_mimicking_suggestions_that_were_accepted_unread_is_no_gain():
    """One person corrected ten pairs to what the live model says. Another accepted an older model's mistake."""
    gold = [*GOLD[:10], *(replace(pair, links=tuple(mistyped(1))) for pair in GOLD[10:])]
    careful, careless = Hand((1,), False), Hand((2,), True)
    promoted, reason = verdict([mistyped(1)] * 40, [LINKS] * 40, gold, [careful] * 10 + [careless] * 30)
    assert not promoted
    assert "30 pairs are left out" in reason
    assert verdict([mistyped(1)] * 40, [LINKS] * 40, gold, [careful] * 40)[0]


def test_winning_only_on_one_persons_random_labels_is_no_gain():
    """The candidate is a little worse on a careful person's pairs, and says the commonest type on the others'."""
    shuffler = random.Random(0)
    noisy = [replace(p, links=tuple(replace(k, type=shuffler.choice(TYPES)) for k in LINKS)) for p in GOLD]
    guesses = [[replace(link, type="EQUI") for link in LINKS]] * 40
    candidate, gold = [mistyped(1), *[LINKS] * 39, *guesses], [*GOLD, *noisy]
    assert compare(gold, candidate, [LINKS] * 80).type_score_gain.low > 0
    promoted, reason = verdict(candidate, [LINKS] * 80, gold, [Hand((1,), False)] * 40 + [Hand((2,), False)] * 40)
    assert not promoted
    assert "labelled at random" in reason


def test_a_verdict_survives_its_json():
    given = Verdict(True, "Better.", "default", 40, 40, 4, compare(GOLD, [LINKS] * 40, [mistyped(1)] * 40))
    assert Verdict.from_json(given.to_json()) == given
