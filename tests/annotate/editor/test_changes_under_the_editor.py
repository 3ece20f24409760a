from playwright.sync_api import expect

from annotate.projects.models import Pair
from annotate.review.models import Revision
from annotate.suggestions.models import Suggestion, System
from tests.annotate.editor.driving import add_pair, stored
from tests.annotate.editor.test_keeping_work import prefetched
from tests.annotate.team import DOG, add_pairs, configure


def test_new_guidelines_a_skip_and_its_reply_reach_the_people_who_should_see_them(
    browser, project, annotator, teammate, manager
):
    add_pairs(project, 2)
    teammate.submit()
    editor, lead = browser(annotator).annotate("2"), browser(manager).visit(f"/pairs/{project.pairs.get(key=1).pk}/")
    lead.on_pair("1").click("pin")("#note").fill("After the pilot.")
    lead.page.get_by_role("button", name="Publish").click()
    lead.says("Version 2 is published")

    editor.press("m k").page.keyboard.type("Which park?")
    editor.press("Enter").says("1 pair that you skipped still needs someone")
    lead("#inbox").click()
    lead.says("Which park?")("textarea").fill("Any park.")
    lead.page.get_by_role("button", name="Resolve").click()
    lead.says("Nothing waits for you")

    editor.page.get_by_role("button", name="Take it up again").click()
    editor.on_pair("2").says("Any park.").says("The guidelines have changed").press("0").says("After the pilot.")
    expect(editor("#guidelines-text svg")).to_contain_text("A brown dog")
    editor.press("Escape m c").says("Resolved by manager")("#resolve").click()
    expect(editor("#resolve")).to_have_text("Resolve")
    editor.press("Escape Enter").says("No pairs are left for you").saved()
    assert stored(annotator, "2")[0].latest.guidelines == 2


def test_a_deleted_pair_holds_nothing_up_and_the_next_shows_its_columns_and_a_systems_links(
    browser, project, annotator, pairs
):
    add_pair(project, "A cat | naps", "A kitten | sleeps", [([0], [0], "SPE2", 4, None), ([1], [1], "EQUI", 5, None)])
    Suggestion.objects.filter(pair__key="4").update(system=System.objects.create(project=project, name="A", shown=True))
    Pair.objects.filter(key="4").update(metadata={"question": "Who <b>naps</b>?", "sts": 4.25})
    configure(project, shown_columns=["question"])
    editor = prefetched(browser(annotator).annotate("1"))
    editor.page.context.set_offline(True)
    editor.press("Enter").on_pair("2").press("w Backspace").says("Your work on 2 pairs is kept")
    Pair.objects.filter(key="1").delete()
    editor.page.context.set_offline(False)
    editor.saved().says("A manager has removed pair 1 from the project").on_pair("2")
    assert stored(annotator, "2")[1] == [DOG]

    Pair.objects.filter(key__in=["2", "3"]).delete()
    editor.press("q Backspace").on_pair("4").says("removed pairs 1, 2").saved()
    assert not Revision.objects.exists()
    expect(editor("#columns")).to_have_text("questionWho <b>naps</b>?")
    expect(editor(".about .badge")).to_have_text("Suggested")
    expect(editor(".offers .caption")).to_have_text("Other labels")
    expect(editor("#board .doubtful")).to_have_count(0)
