import random
from collections import Counter
from itertools import combinations

import pytest

from annotate.quality.dealing import Opened, Shares, deal


def couples(hands):
    return Counter(two for hand in hands for two in combinations(sorted(hand.reserved), 2))


def test_a_fifth_of_500_is_100_and_each_two_of_five_people_share_ten():
    hands = deal(range(500), [], Shares(20, 2, 10), dict.fromkeys(range(5))).values()
    assert Counter((hand.people, hand.blind) for hand in hands) == {
        (2, True): 10,
        (2, False): 90,
        (1, True): 40,
        (1, False): 360,
    }
    assert couples(hands) == dict.fromkeys(combinations(range(5), 2), 10)
    assert set(couples(hand for hand in hands if hand.blind).values()) == {1}


@pytest.mark.parametrize("seed", range(30))
def test_shares_are_exact_and_even_for_any_team(seed):
    rng = random.Random(seed)
    people, size = rng.randint(3, 9), rng.randint(1, 300)
    shares = Shares(rng.randint(0, 100), 2 if seed % 3 else 3, rng.randint(0, 100))
    hands = deal(range(size), [], shares, dict.fromkeys(range(people))).values()
    assert abs(sum(hand.people > 1 for hand in hands) - size * shares.overlap_percent / 100) <= 0.5
    assert abs(sum(hand.blind for hand in hands) - size * shares.blind_percent / 100) <= 0.5
    assert all(len(hand.reserved) == hand.people for hand in hands if hand.people > 1)
    shared = [couples(hands)[two] for two in combinations(range(people), 2)]
    assert max(shared) - min(shared) <= (1 if shares.overlap_people == 2 else 3)


def test_no_one_is_dealt_more_than_their_quota():
    opened = [Opened(100, 1, False, False, holders=[0])]
    hands = deal(range(29), opened, Shares(100, 2, 0), {0: 3, 1: None, 2: None}).values()
    assert sum(0 in hand.reserved for hand in hands) == 2


def test_opened_pairs_count_towards_the_shares_and_get_a_partner_who_has_not_skipped_them():
    opened = [Opened(100, 2, True, True, holders=[0], barred=[1])]
    hands = deal(range(9), opened, Shares(20, 2, 10), dict.fromkeys(range(3)))
    assert hands.pop(100) == (2, True, {0, 2})
    assert (sum(hand.people > 1 for hand in hands.values()), any(hand.blind for hand in hands.values())) == (1, False)
