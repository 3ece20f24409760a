from playwright.sync_api import expect

from annotate.projects.models import Pair
from annotate.review.models import Annotation
from annotate.suggestions.models import Suggestion
from benchmarks.server import wait_for
from tests.annotate.editor.driving import add_ferry_pair
from tests.annotate.team import CHUNKS, PARK


def test_the_panel_says_when_the_label_goes_against_the_evidence(browser, project, annotator):
    add_ferry_pair(project)
    editor = browser(annotator).annotate("1").says("Implies SPE1, overruled by the model")
    expect(editor.press("c")(".evidence .badge")).to_have_count(0)
    expect(editor.press("n")(".evidence .badge")).to_have_text("Implies SPE1")


def test_a_manager_adds_and_mutes_from_a_link_and_can_undo_it(browser, project, manager):
    add_ferry_pair(project)
    editor = browser(manager).annotate("1").click("mute 0").says("Muted: bergen is part of norway")
    editor.page.get_by_role("status").get_by_role("button", name="Undo").click()
    wait_for(lambda: not project.edges.exists(), "the mute to go", 20)
    expect(editor.press("c m e")("#edge-start")).to_have_value("bergen")
    editor.press("Enter").says("Added to the glossary: bergen is a kind of norway")
    assert project.edges.values_list("start", "relation", "end", "muted").get() == ("bergen", "IsA", "norway", False)


def test_an_annotator_proposes_instead(browser, project, annotator):
    add_ferry_pair(project)
    editor = browser(annotator).annotate("1").press("c m e").click("swap")
    editor("#edge-relation").select_option("PartOf")
    editor.page.get_by_role("button", name="Propose the edge").click()
    editor.says("Proposed: norway is part of bergen")
    assert (project.proposals.count(), project.edges.count()) == (1, 0)


def test_the_pair_that_was_fetched_ahead_comes_with_its_newest_suggestion(editor, pairs):
    wait_for(Pair.objects.filter(ahead=True).exists, "the next pair to be fetched", 20)
    links = [{**PARK, "confidence": 0.9, "alternatives": [], "evidence": []}]
    newer = Suggestion.objects.create(pair=pairs[1], model="default", confidence=0.5, links=links, **CHUNKS)
    expect(editor.press("Enter").on_pair("2")("#board .link")).to_have_count(1)
    editor.press("Enter").on_pair("3").saved()
    assert Annotation.objects.values_list("suggestion", "as_suggested").get(pair=pairs[1]) == (newer.pk, True)
