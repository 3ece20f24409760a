import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import ilp
from aligner.ilp import Candidate, choose_links, subsets


def brute_force(candidates):
    if not candidates:
        return 0
    first, *rest = candidates
    compatible = [c for c in rest if not (set(c.source) & set(first.source) or set(c.target) & set(first.target))]
    return max(brute_force(rest), first.weight + brute_force(compatible))


def total(links):
    return sum(link.weight for link in links)


def uses_no_chunk_twice(links):
    chunks = [chunk for link in links for chunk in link.chunks]
    return len(chunks) == len(set(chunks))


def every_candidate(chunks, size, seed):
    rng = random.Random(seed)
    sides = subsets(range(chunks), size)
    return [Candidate(s, t, rng.random() * (len(s) + len(t))) for s in sides for t in sides]


sides = st.sampled_from(subsets(range(5), 3))
weights = st.integers(-2, 12).map(lambda quarters: quarters / 4)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.builds(Candidate, sides, sides, weights), max_size=16))
def test_the_choice_is_as_good_as_brute_force(candidates):
    chosen = choose_links(candidates)
    assert set(chosen) <= set(candidates)
    assert uses_no_chunk_twice(chosen)
    assert total(chosen) == pytest.approx(brute_force(candidates))


@pytest.mark.parametrize("seed", range(10))
def test_all_subsets_of_four_chunks_are_solved_as_well_as_by_brute_force(seed):
    candidates = every_candidate(4, 2, seed)
    assert total(choose_links(candidates)) == pytest.approx(brute_force(candidates))


def test_two_good_links_beat_the_single_best_one():
    candidates = [Candidate((0,), (0,), 1.0), Candidate((0,), (1,), 0.8), Candidate((1,), (0,), 0.8)]
    assert choose_links(candidates) == candidates[1:]


def test_chunks_of_one_link_need_not_be_adjacent():
    joined = Candidate((0, 2), (0,), 1.5)
    assert choose_links([Candidate((0,), (0,), 1.0), joined, Candidate((1,), (1,), 1.0)])[0] == joined


def test_the_order_of_tied_candidates_does_not_matter():
    candidates = [candidate._replace(weight=round(candidate.weight)) for candidate in every_candidate(5, 2, 0)]
    assert choose_links(candidates) == choose_links(reversed(candidates))


def test_a_long_pair_reaches_the_integer_solver_only_as_a_small_problem(monkeypatch):
    sizes = []
    solve = ilp._solve
    monkeypatch.setattr(ilp, "_solve", lambda c, integer: sizes.append(len(c) * integer) or solve(c, integer=integer))
    chosen = choose_links(random.Random(0).sample(every_candidate(16, 2, 0), 3000))
    assert uses_no_chunk_twice(chosen)
    assert total(chosen) > 0.95 * 32
    assert 0 < max(sizes) <= ilp.EXACT_UP_TO


def test_the_solver_is_not_even_imported_where_nothing_conflicts():
    program = (
        "import sys; from aligner.ilp import *\n"
        "links = choose_links([Candidate((0,), (0,), 1), Candidate((0,), (1,), .1), Candidate((1,), (1,), 1)])\n"
        "print(len(links), 'pulp' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["2", "False"]
