import pytest

from ists.links import Link, meanings, nearest_allowed_score


def test_swapping_mirrors_sides_and_specificity():
    assert Link((0,), (1, 2), "SPE1", 4, ("POL",)).swapped() == Link((1, 2), (0,), "SPE2", 4, ("POL",))


def test_a_link_survives_json():
    link = Link((0, 3), (), "NOALI", None, ("FACT",))
    assert Link.from_json(link.to_json()) == link


@pytest.mark.parametrize(
    ("link_type", "score", "nearest"), [("EQUI", 4, 5), ("REL", 5, 4), ("SIMI", 0, 1), ("NOALI", 3, None)]
)
def test_an_irregular_score_has_a_nearest_allowed_one(link_type, score, nearest):
    assert nearest_allowed_score(link_type, score) == nearest


def test_order_and_the_chunking_of_leftovers_do_not_change_what_links_say():
    one = [Link((0, 1), (0,), "EQUI", 5), Link((2, 3), (), "NOALI")]
    other = [Link((2,), (), "NOALI"), Link((3,), (), "NOALI"), Link((1, 0), (0,), "EQUI", 5)]
    assert meanings(one) == meanings(other)


def test_scores_and_modifiers_change_what_links_say():
    assert meanings([Link((0,), (0,), "REL", 3)]) != meanings([Link((0,), (0,), "REL", 2)])
    assert meanings([Link((0,), (), "NOALI")]) != meanings([Link((0,), (), "NOALI", None, ("FACT",))])
