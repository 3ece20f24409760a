from collections import Counter

from hypothesis import given, strategies

from ists.splits import DEV, JOINING, TEST, TRAIN, WAITING, Candidate, Placements, divide, key_of


def pair(first, second, identity=None, ready=True):
    return Candidate(key_of(str(first)), key_of(str(second)), key_of(f"pair {identity or (first, second)}"), ready)


def apart(count, start=0):
    return [pair(f"a{n}", f"b{n}") for n in range(start, start + count)]


def split(pairs, placed=None, seed=0, dev=10, test=10):
    splits, placed = divide(pairs, placed or Placements(), seed=seed, dev=dev, test=test)
    return splits.tolist(), Placements.from_bytes(placed.to_bytes())


def test_the_shares_are_exact_and_stay_so_as_the_data_grows():
    first, placed = split(apart(200), test=20)
    second, _ = split(apart(500), placed, test=20)
    assert Counter(first) == {TRAIN: 140, DEV: 20, TEST: 40}
    assert Counter(second) == {TRAIN: 350, DEV: 50, TEST: 100}
    assert second[:200] == first


def test_three_pairs_fill_three_splits_and_none_is_no_error():
    assert sorted(split(apart(3))[0]) == [TRAIN, DEV, TEST]
    assert split(apart(3), dev=0, test=100)[0] == [TEST] * 3
    assert split([])[0] == []


def test_the_seed_decides_and_the_order_does_not():
    pairs = apart(100)
    assert split(pairs[::-1])[0][::-1] == split(pairs)[0] != split(pairs, seed=1)[0]


def test_a_group_too_large_for_dev_and_test_goes_to_train():
    chain = [pair(n, n + 1) for n in range(30)]
    for seed in range(20):
        splits, _ = split(chain + apart(70), seed=seed)
        assert (set(splits[:30]), splits.count(TEST)) == ({TRAIN}, 10)


def test_of_new_pairs_that_would_join_two_splits_only_the_last_is_left_out():
    first, placed = split(apart(10))
    chain = [pair(f"a{first.index(TEST)}", "x"), pair("y", f"b{first.index(TRAIN)}"), pair("x", "y")]
    assert split(apart(10) + chain, placed)[0] == [*first, TEST, TRAIN, JOINING]


def test_pairs_that_are_not_ready_keep_their_sentences_together():
    bridges = [pair(f"a{n}", f"a{n + 1}", ready=False) for n in range(0, 40, 2)]
    first, placed = split(apart(40) + bridges)
    second, _ = split(apart(40) + [each._replace(ready=True) for each in bridges], placed)
    assert first[40:] == [WAITING] * 20
    assert (second.count(JOINING), second.count(TEST)) == (0, 6)


def test_a_corrected_pair_keeps_its_split_even_against_an_earlier_new_pair():
    pairs = apart(10)
    first, placed = split(pairs)
    held_out = first.index(TEST)
    pairs[held_out] = pairs[held_out]._replace(first=key_of("new 1"), second=key_of("new 2"))
    assert split([pair("new 1", f"a{first.index(TRAIN)}"), *pairs], placed)[0] == [JOINING, *first]


_sentences = strategies.integers(0, 40)
_pairs = strategies.tuples(_sentences, _sentences, strategies.booleans())


@given(strategies.lists(strategies.dictionaries(strategies.integers(1, 25), _pairs, min_size=5), max_size=5))
def test_whatever_is_added_corrected_or_removed_nothing_ever_changes_its_split(rounds):
    placed, seen, released = None, {}, set()
    for project in rounds:
        pairs = [pair(first, second, identity, ready) for identity, (first, second, ready) in project.items()]
        splits, placed = split(pairs, placed, dev=30, test=30)
        for each, given_split in zip(pairs, splits, strict=True):
            assert (given_split == WAITING) == (not each.ready)
            if given_split >= 0:
                released.add(each)
                assert {seen.setdefault(key, given_split) for key in each[:3]} == {given_split}
        for each, given_split in zip(pairs, splits, strict=True):
            if given_split == JOINING:
                assert each not in released
                assert len({seen[key] for key in each[:3] if key in seen}) > 1
