from knowledge import sieve


def test_every_edge_passes_and_few_other_pairs_do():
    bits = sieve.build([[(f"a{i}", "IsA", f"b{i}", 1.0) for i in range(300)]], 300)
    wanted = {f"b{i}": [f"a{j}" for j in range(300)] for i in range(300)}
    passed = set(sieve.Sieves().sift(wanted, ["one"], lambda digest: bits))
    assert passed >= {(f"a{i}", f"b{i}") for i in range(300)}
    assert len(passed) < 0.025 * 300 * 300


def test_a_sieve_is_fetched_once():
    fetched, sieves = [], sieve.Sieves()
    for digests in (["one"], ["one", "two"], ["two"]):
        sieves.sift({"a": ["b"]}, digests, lambda digest: fetched.append(digest) or bytes(1))
    assert fetched == ["one", "two"]
