import pytest
from playwright.sync_api import expect

from annotate.review.models import Annotation, Gold
from tests.annotate.editor.driving import aligned
from tests.annotate.team import DOG, PARK, RUNS, configure, link

HEAD = link([1], [2])


def gold(pair):
    return Gold.objects.get(pair=pair, current=True)


@pytest.fixture
def disputed(project, pairs, annotator, teammate):
    configure(project, overlap_percent=100)
    annotator.submit([DOG, RUNS, PARK])
    teammate.submit([HEAD, RUNS], chunks1=[0, 1, 2, 3], chunks2=[0, 2, 3, 4])
    return pairs[0]


def test_one_key_takes_a_side_with_its_chunks_and_annotators_then_see_the_difference(
    browser, adjudicator, annotator, project, disputed
):
    page = browser(adjudicator).visit(f"/projects/{project.pk}/adjudicate/").on_pair("1")
    expect(page("#versions .link.differs")).to_have_count(3)
    first_drawing = page("#board path").get_attribute("d")
    assert page.press("Escape")("#board path").get_attribute("d") == first_drawing
    page.press("7 Enter").says("1 still open")
    page.press("6 2 Enter").says("No pair is in dispute")
    assert aligned(gold(disputed)) == [HEAD, RUNS, {**PARK, "score": 2}]
    assert (gold(disputed).chunks1, gold(disputed).chunks2) == ([0, 1, 2, 3], [0, 2, 3, 4])

    mine = browser(annotator).visit(f"/projects/{project.pk}/my-work/?differing=1")
    mine("tbody a").click()
    mine.says("2 differences from gold").press("q Backspace Enter").on_pair("2")
    assert gold(disputed).origin == "adjudicated"


def test_gold_is_not_saved_over_work_that_changed_meanwhile(browser, adjudicator, manager, project, disputed):
    page = browser(adjudicator).visit(f"/projects/{project.pk}/adjudicate/").on_pair("1")
    manager.adjudicate(disputed, [RUNS])
    page.press("6 6 Enter").says("has changed since you opened it")
    assert aligned(gold(disputed)) == [RUNS]


def test_a_manager_corrects_clears_a_flag_and_sends_back(browser, manager, annotator, pairs):
    task = annotator.submit()
    annotator.put(f"/api/annotations/{task['id']}/flag/", {"flagged": True})
    page = browser(manager).visit(f"/pairs/{pairs[0].pk}/").on_pair("1").press("Enter").says("Nothing has changed")
    page.press("e d c 3").click(f"unflag {task['id']}")
    expect(page(".badge.flagged")).to_have_count(0)
    page.press("Enter").says("Saved as gold")
    assert aligned(gold(pairs[0])) == [DOG, RUNS, PARK]

    page.click(f"return {task['id']}").page.keyboard.type("The park is outside.")
    page("#drop-gold").check()
    page.press("Control+Enter").says("still being annotated")
    assert (Annotation.objects.get().status, Annotation.objects.get().flagged) == ("draft", False)
    browser(annotator).annotate("1").says("The park is outside.")


def test_a_manager_excludes_a_pair_and_fixes_its_text(browser, manager, annotator, project, pairs):
    annotator.submit()
    page = browser(manager).visit(f"/pairs/{pairs[0].pk}/").on_pair("1").click("exclude").says("This pair is excluded")
    page.click("exclude").says("Gold: one annotation").click("text").press("Control+Enter").says(
        "The text is unchanged"
    )
    page("#text1").fill("A dog runs in a park")
    with page.page.expect_navigation():
        page.press("Control+Enter")
    assert project.pairs.get(key="1").text1 == "A dog runs in a park"
    page.press("Enter").page.get_by_role("link", name="See the old text and its work").click()
    page.says("The work here is history")
    expect(page("#versions .link")).to_have_count(2)
    assert not Gold.objects.filter(current=True).exists()


def test_an_adjudicators_edits_outlive_a_reload_and_the_browser(browser, adjudicator, project, disputed):
    path = f"/projects/{project.pk}/adjudicate/"
    page = browser(adjudicator).visit(path).on_pair("1").press("7")
    page.page.reload()
    page.says("1 of 2 differences open").says("Your draft, not gold yet")
    elsewhere = browser(adjudicator).visit(path).says("1 of 2 differences open")
    elsewhere.click("discard").says("2 of 2 differences open").press("Control+z 6 Enter").says("No pair is in dispute")
    assert aligned(gold(disputed)) == [HEAD, RUNS, PARK]


def test_a_dispute_over_chunks_alone_is_decided_like_any_other(
    browser, adjudicator, annotator, teammate, project, pairs
):
    configure(project, overlap_percent=100)
    annotator.submit([DOG]), teammate.submit([DOG], chunks1=[0, 2, 3, 4])
    page = browser(adjudicator).visit(f"/projects/{project.pk}/adjudicate/").says("Chunks: [in] [park 1]")
    page.press("Enter").says("1 still open").press("7 Enter").says("No pair is in dispute")
    assert gold(pairs[0]).chunks1 == [0, 2, 3, 4]


def test_an_edit_after_the_gold_comes_to_the_adjudicator_who_can_take_it_and_go_back(
    browser, adjudicator, annotator, project, pairs
):
    task = annotator.submit([DOG])
    adjudicator.adjudicate(pairs[0], [DOG, RUNS])
    annotator.submit([DOG, RUNS, PARK], task)
    own, path = browser(adjudicator), f"/projects/{project.pk}/adjudicate/"
    own.visit(path).says("Edited since").press("7 Enter").says("No pair is in dispute")
    assert aligned(gold(pairs[0])) == [DOG, RUNS, PARK]
    page = own.visit(f"/pairs/{pairs[0].pk}/").click("golds")
    page.page.get_by_role("button", name="Restore").first.click()
    expect(page("#board .link")).to_have_count(2)
    annotator.submit([PARK], task)
    own.visit(path).on_pair("1").press("Enter").says("No pair is in dispute")
    assert aligned(gold(pairs[0])) == [DOG, RUNS]
