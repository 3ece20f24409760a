from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from ists.drawing import HUES, draw
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import PRESETS, SEMEVAL, preset
from ists.scheme_rules import COLOURS

STORM, HALTS = Link((0, 1, 2), (3, 4), "SPE1", 4), Link((3,), (1,), "EQUI", 5, ("FACT",))


def pair_of(first, second, *links, **chunks):
    return Pair("1", tuple(first.split()), tuple(second.split()), links=links, **chunks)


FERRIES = pair_of(
    "A winter storm halts ferries today",
    "Ferries stop in a storm",
    *(STORM, HALTS, Link((5,), (), "NOALI")),
    chunks1=(0, 3, 4, 5),
    chunks2=(0, 1, 2),
)


def found(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def texts(svg):
    return {each.text: (float(each.get("x")), float(each.get("y"))) for each in found(svg, "text")}


def test_it_shows_each_chunk_and_each_links_label_in_the_schemes_colour():
    svg = draw(FERRIES)
    chunks = {"A winter storm", "halts", "ferries", "today", "Ferries", "stop", "in", "a storm"}
    assert texts(svg).keys() == {"SPE1 4", "EQUI 5 FACT", *chunks}
    assert [path.get("stroke") for path in found(svg, "path")] == [HUES["blue"], HUES["green"]]
    assert HUES.keys() == set(COLOURS)


def test_a_screen_reader_is_told_the_links():
    svg = draw(FERRIES, title="Gold")
    assert ElementTree.fromstring(svg).get("aria-label") == "Gold"
    assert found(svg, "desc")[0].text == "A winter storm ↔ a storm: SPE1 4. halts ↔ stop: EQUI 5 FACT."


def test_markup_stays_text_and_nothing_needs_a_style_or_an_id():
    hostile = '"><script>alert(1)</script>&\x07'
    svg = draw(pair_of(hostile, "b", Link((0,), (0,), "<b>")), title=hostile)
    assert {hostile.replace("\x07", "\ufffd"), "<b>"} < texts(svg).keys()
    elements = list(ElementTree.fromstring(svg).iter())
    assert {each.tag.split("}")[1] for each in elements} == {"svg", "title", "desc", "g", "path", "rect", "text"}
    assert not {"style", "id"} & {name for each in elements for name in each.attrib}


def test_emphasised_links_are_heavy_and_the_others_faint():
    svg = draw(FERRIES, emphasised=[replace(STORM, source=(2, 1, 0))])
    heavy, faint = found(svg, "path")
    assert float(heavy.get("stroke-width")) > float(faint.get("stroke-width"))
    assert (heavy.get("stroke-opacity"), faint.get("stroke-opacity")) == (None, "0.4")
    assert "SPE1 4, marked" in found(svg, "desc")[0].text


def test_a_renamed_label_has_its_present_name():
    labels = tuple(
        replace(each, name="narrower", formerly=("SPE1",)) if each.name == "SPE1" else each for each in SEMEVAL.labels
    )
    assert "narrower 4" in texts(draw(FERRIES, replace(SEMEVAL, labels=labels)))


def test_sentences_that_are_too_wide_stand_as_columns():
    pair = replace(FERRIES, tokens2=(*FERRIES.tokens2, "off", "the", "western", "coast"))
    wide, narrow = texts(draw(pair)), texts(draw(pair, width=320))
    assert wide["halts"][1] == wide["today"][1] < wide["stop"][1]
    assert narrow["halts"][0] == narrow["today"][0] < narrow["stop"][0]


def test_word_links_have_a_key_in_place_of_labels():
    links = Link((0,), (0,), "sure"), Link((1,), (1,), "sure"), Link((1,), (2,), "possible")
    svg = draw(pair_of("I agree", "Estoy de acuerdo", *links), preset("words"))
    assert [each.text for each in found(svg, "text")][-3:] == ["acuerdo", "sure", "possible"]
    assert [each.get("stroke-dasharray") for each in found(svg, "path")[:3]] == ["none", "none", "6 4"]


def test_unchanged_words_are_one_run_and_an_insertion_has_its_label():
    pair = pair_of("We show it", "We show it clearly", Link((), (3,), "style")).by_word()
    assert texts(draw(pair, preset("edits"))).keys() == {"We show it", "clearly", "style"}


def test_hebrew_runs_from_the_right_and_chinese_has_no_spaces():
    places = texts(draw(pair_of("הכלב רץ", "那 只 狗 跑", chunks1=(0, 1), chunks2=(0, 3))))
    assert places["הכלב"][0] > places["רץ"][0]
    assert places["那只狗"][0] < places["跑"][0]


def test_punctuation_and_clitics_cling_to_their_words():
    assert "Ann's dog (a pug), too." in texts(draw(pair_of("Ann 's dog ( a pug ) , too .", "b")))


@st.composite
def pairs(draw):
    first, second = (tuple(draw(st.lists(st.text(min_size=1, max_size=60), min_size=1, max_size=12))) for _ in "12")
    sides = (st.sets(st.sampled_from(range(len(each))), max_size=3).map(tuple) for each in (first, second))
    links = st.builds(Link, *sides, st.sampled_from(["", "EQUI", "sure", "style", "is entailed"]))
    return Pair(None, first, second, links=tuple(draw(st.lists(links, max_size=8))))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(pairs(), st.sampled_from(PRESETS), st.sampled_from([320, 600, 960]))
def test_any_pair_is_well_formed_and_its_boxes_lie_apart_within_the_width(pair, scheme, width):
    svg = draw(pair, preset(scheme), width=width)
    size = ElementTree.fromstring(svg.encode()).attrib
    boxes = [[float(each.get(name)) for name in ("x", "y", "width", "height")] for each in found(svg, "rect")]
    assert int(size["width"]) <= width
    for x, y, w, h in boxes:
        assert -1 < x < x + w < int(size["width"]) and -1 < y < y + h < int(size["height"])
    for a, b in combinations(boxes, 2):
        assert any(a[n] + a[n + 2] <= b[n] or b[n] + b[n + 2] <= a[n] for n in (0, 1))
