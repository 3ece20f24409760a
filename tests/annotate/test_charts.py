from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from annotate.charts import Bars, Line, bar_chart, line_chart

values = st.floats(-1e9, 1e9, width=32, allow_subnormal=False)


@given(st.lists(st.tuples(st.integers(0, 10**6), values), min_size=1, max_size=30), st.booleans())
def test_every_point_falls_inside_the_picture(points, from_zero):
    svg = ElementTree.fromstring(line_chart("Loss", [Line("train", points)], from_zero=from_zero))
    drawn = [tuple(map(float, point.split(","))) for point in svg.find(".//polyline").get("points").split()]

    assert len(drawn) == len(points)
    assert all(0 <= x <= 640 and 0 <= y <= 240 for x, y in drawn)


def test_a_line_chart_says_in_words_what_it_shows():
    svg = ElementTree.fromstring(line_chart("Loss", [Line("train", [(1, 2.5), (2, float("nan")), (3, 0.5)])]))

    assert (svg.get("role"), svg.get("aria-label")) == ("img", "Loss")
    assert svg.find("desc").text == "train: from 2.5 at 1 to 0.5 at 3."


def test_bars_are_as_long_as_their_values_and_labels_stay_text():
    svg = ElementTree.fromstring(bar_chart("Pace", ["<a>", "b", "c"], [Bars("Blind", [10, None, 40])]))
    short, long = (float(bar.get("width")) for bar in svg.iter("rect"))

    assert round(long / short, 2) == 4
    assert [text.text for text in svg.iter("text")] == ["<a>", "b", "c", "10", "40"]


def test_a_series_without_values_is_left_out_and_the_other_keeps_its_name():
    svg = ElementTree.fromstring(bar_chart("Pace", ["a"], [Bars("Assisted", [None]), Bars("Blind", [40])]))

    assert [text.text for text in svg.iter("text")] == ["a", "40", "Blind"]


def test_no_data_draws_nothing():
    assert line_chart("Loss", [Line("train", [])]) == bar_chart("Pace", ["a"], [Bars("Blind", [None])]) == ""
