"""The editor on real sentences: long, right to left, on a phone, and by mouse."""

import pytest
from playwright.sync_api import expect

from annotate.projects.models import scheme_as_text
from ists.scheme_files import scheme_from
from tests.annotate.editor.driving import add_pair, stored
from tests.annotate.team import configure

IN_VIEW = """(selector) => [...document.querySelectorAll(selector)].map((each) => {
    const { left, top, width, height } = each.getBoundingClientRect();
    return each.contains(document.elementFromPoint(left + width / 2, top + height / 2));
})"""


def add_200_chunks(project, doubtful):
    texts = (" | ".join(f"{stem}{n}" for n in range(200)) for stem in ("word", "mot"))
    add_pair(project, *texts, [([n], [199 - n], "SIMI", 3, 0.3 if n == doubtful else 0.9) for n in range(200)])


@pytest.mark.parametrize("view", ["", "m v"])
def test_what_is_being_worked_on_stays_in_view_and_the_next_pair_starts_at_its_own(browser, project, annotator, view):
    add_200_chunks(project, 190), add_200_chunks(project, 0)
    editor = browser(annotator).annotate("1").press(view)
    wanted = '#board .chunk.focused, .palette [data-do="type REL"], [data-do="submit"]'
    assert editor.page.evaluate(IN_VIEW, wanted) == [True] * 4
    expect(editor.press("y w")(".about .phrase")).to_have_text("word40 SIMI 3 mot159")
    assert editor.page.evaluate(IN_VIEW, wanted) == [True] * 4
    assert editor.press("Enter").on_pair("2").page.evaluate(IN_VIEW, wanted) == [True] * 4


def test_identical_text_is_folded_until_a_key_leads_into_it(browser, project, annotator):
    text = " | ".join(f"word{n}" for n in range(60))
    add_pair(project, text, text, [([n], [n], "EQUI", 5, 0.3 if n == 0 else 0.9) for n in range(60)])
    editor = browser(annotator).annotate("1").says("55 identical words")
    expect(editor("#board .chunk")).to_have_count(10)
    expect(editor.press("o e")(".about .phrase")).to_have_text("word10 EQUI 5 word10")


def test_a_sentence_runs_in_its_own_direction_whatever_its_first_word(browser, project, annotator):
    add_pair(project, "The BBC | said | so", "BBC | قالت | ذلك", [])
    editor = browser(annotator).annotate("1")
    assert editor.middle(0, 0) < editor.middle(0, 2) and editor.middle(1, 0) > editor.middle(1, 2)


def test_dragging_selects_a_run_or_makes_a_link(browser, project, annotator):
    add_pair(project, "a | b | c | d", "w | x | y | z", [])
    editor = browser(annotator).annotate("1").drag((0, 2), (0, 0)).click("pick 1 0").drag((1, 3), (0, 3))
    assert editor.links() == ["a b c ↔ w: SIMI 3", "d ↔ z: SIMI 3"]
    editor.press("Enter").says("No pairs are left")


def test_the_fortieth_label_is_found_by_typing_and_nothing_is_submitted_without_one(browser, project, annotator):
    labels = [{"name": f"label {n}"} for n in range(39)] + [{"name": "<i>Zeugma</i>"}]
    configure(project, scheme_text=scheme_as_text(scheme_from({"name": "own", "labels": labels})))
    add_pair(project, "a | b", "x | y", [([0], [0], "", None, 0.9), ([1], [1], "", None, 0.9)])
    editor = browser(annotator).annotate("1").press("x Enter").says("Give this link a label first")
    editor.press("/ z e u Enter").says("b <i>Zeugma</i> y").press("Enter").says("No pairs are left").saved()
    assert [link["type"] for link in stored(annotator)[1]] == ["label 1", "<i>Zeugma</i>"]
