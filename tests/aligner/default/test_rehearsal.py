from hypothesis import given
from hypothesis import strategies as st

from aligner.default.rehearsal import made_up_pairs
from ists.chunks import are_valid


@given(st.integers(0, 10_000))
def test_made_up_pairs_are_well_chunked_varied_and_repeatable(seed):
    pairs = made_up_pairs(30, seed)
    assert all(are_valid(p.chunks1, len(p.tokens1)) and are_valid(p.chunks2, len(p.tokens2)) for p in pairs)
    assert len({pair.tokens1 for pair in pairs}) > 25
    assert pairs == made_up_pairs(30, seed)
