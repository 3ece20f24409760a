from hypothesis import given, settings
from hypothesis import strategies as st

from ists.ids import Ids


def test_missing_and_clashing_ids_continue_from_the_highest_number():
    ids = Ids(["1", "2", "9", "x"])
    assert [ids.assign(wanted) for wanted in (None, "2", "x", "3", "02")] == ["10", "11", "12", "3", "02"]


@settings(max_examples=200)
@given(st.lists(st.none() | st.integers(0, 12).map(str) | st.sampled_from(["a", "01", "²"])))
def test_no_id_is_given_twice_and_a_free_one_is_kept(wanted):
    ids, given_out = Ids(), []
    for wish in wanted:
        assigned = ids.assign(wish)
        assert assigned not in given_out
        assert assigned == wish or wish is None or wish in given_out
        given_out.append(assigned)
