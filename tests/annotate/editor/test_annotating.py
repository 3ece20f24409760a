import pytest
from playwright.sync_api import expect

from annotate.jobs.models import Job
from annotate.projects.models import Membership
from annotate.review.models import Annotation
from tests.annotate.editor.driving import add_ferry_pair, stored
from tests.annotate.team import DOG, PARK, RUNS, SUGGESTED, add_pairs, configure, link


def test_one_key_accepts_a_pair_and_a_held_key_accepts_no_second(editor, annotator):
    editor.page.keyboard.down("Enter")
    editor.on_pair("2")
    for _ in range(5):
        editor.page.keyboard.down("Enter")
    editor.saved().on_pair("2")
    annotation, links = stored(annotator)
    assert links == SUGGESTED
    assert [each["type"] for each in annotation.latest.links].count("NOALI") == 2
    assert Annotation.objects.filter(status="submitted").count() == 1


def test_edits_are_saved_survive_a_reload_and_can_be_restored(editor, annotator):
    editor.press("e d c 3").saved()
    assert stored(annotator)[1] == [DOG, RUNS, PARK]
    editor.press("Backspace w x Control+z Control+z Control+y").saved()
    editor.page.reload()
    assert editor.on_pair("1").links() == ["A dog ↔ A brown dog: SPE2 4", "runs ↔ sprints: EQUI 5"]
    editor.press("m h")
    editor("#revisions tr").filter(has_text="Revision 1").get_by_role("button").click()
    editor.saved()
    assert stored(annotator)[1] == [DOG, RUNS, PARK]


def test_the_mouse_alone_does_it_all(editor, annotator):
    editor.click("mode chunks", "boundary 0 1", "boundary 1 4", "mode chunks")  # [A] [dog], and [sprints outside]
    editor.click("focus 0", "mode group", "pick 0 0", "mode group", "label SPE1 2", "modify FACT")
    editor.click("mode share", "pick 0 3", "pick 1 1", "type REL", "remove", "undo", "submit").on_pair("2").saved()
    annotation, links = stored(annotator)
    assert (annotation.latest.chunks1, annotation.latest.chunks2) == ([0, 1, 2, 3], [0, 3])
    assert links == [link([1], [0, 1, 2], "SPE1", 2, ["FACT"]), link([2], [3, 4]), link([3, 4, 5], [3, 4], "REL", 3)]
    editor.click("matrix").click_cell(2, 2).click("label SPE1 3").press("Enter").on_pair("3").saved()
    assert stored(annotator, "2")[1] == [DOG, RUNS, PARK]


def test_the_doubtful_link_comes_first_with_its_evidence_and_source(browser, annotator, project):
    add_ferry_pair(project)
    editor = browser(annotator).annotate("1").says("Doubtful: 34% sure")
    expect(editor(".link.focused")).to_have_accessible_name("in Bergen ↔ in Norway: SIMI 3, doubtful")
    expect(editor(".evidence li")).to_contain_text(
        ["Bergen is part of Norway (ConceptNet)", "same role in both sentences"]
    )


def test_a_person_can_flag_comment_skip_and_go_back(editor, annotator):
    editor.press("m l")
    expect(editor('#actions [data-do="flag"]')).to_have_attribute("aria-pressed", "true")
    editor.press("m c").page.keyboard.type("Is <b>this</b> a question?")
    editor.press("Control+Enter")
    expect(editor("#comment-count")).to_have_text("1")
    editor.press("Enter").on_pair("2").press("m k Enter").on_pair("3")
    editor.press("PageUp").on_pair("2").says("You skipped this pair").press("PageUp").on_pair("1")
    editor.press("e d c 3 Enter").on_pair("3").saved()
    annotation, links = stored(annotator)
    assert (annotation.flagged, annotation.status, links) == (True, "submitted", [DOG, RUNS, PARK])
    assert annotation.comments.get().text == "Is <b>this</b> a question?"
    assert Annotation.objects.get(pair__key="2").status == "skipped"


def test_the_guidelines_are_one_key_away_as_plain_text(browser, annotator, project, pairs):
    configure(project, guidelines="Link <script>verbs</script> first.")
    editor = browser(annotator).annotate("1").press("0").says("Link <script>verbs</script> first.")
    editor.press("0 ?").says("Submit, and open the next pair")


def test_a_blind_pair_says_why_it_has_no_suggestion(browser, annotator, project, pairs):
    configure(project, blind_percent=100)
    editor = browser(annotator).annotate("1").says("served blind")
    assert editor.links() == []
    expect(editor('#toolbar > [data-do="resuggest"]')).to_be_hidden()


def test_waiting_for_suggestions_gives_the_cause_and_a_way_on(browser, annotator, manager, project):
    add_pairs(project, 1, suggested=False)
    manager.post(f"/api/projects/{project.pk}/suggest/")
    editor = browser(annotator).annotate().says("Waiting for suggestions").says(Job.objects.get().problem)
    assert "worker" in Job.objects.get().problem
    assert editor.click("unsuggested").on_pair("1").links() == []


def test_an_empty_queue_says_that_others_hold_pairs(browser, annotator, teammate, project):
    add_pairs(project, 1)
    teammate.next()
    browser(annotator).annotate().says("No pairs are left for you").says("Others are still working on 1 pair.")


def test_practice_shows_the_differences_from_gold_and_a_score(browser, annotator, teammate, pairs):
    teammate.submit([DOG, RUNS])
    Membership.objects.filter(user=annotator.user).update(practice_pairs=1)
    editor = browser(annotator).annotate("1").says("Practice pair 1 of 1")
    editor.press("w s z Enter").says("1 difference from gold")
    expect(editor("#practice-score dd")).to_have_text(["50%", "50%"])
    editor.press("Enter").on_pair("2")


@pytest.mark.django_db
def test_my_work_lists_only_ones_own_and_can_keep_to_what_differs(annotator, teammate, manager, project, pairs):
    annotator.submit(), annotator.submit(), teammate.submit()
    manager.adjudicate(pairs[1], [DOG])
    everything = annotator.get(f"/projects/{project.pk}/my-work/").text
    differing = annotator.get(f"/projects/{project.pk}/my-work/?differing=1").text
    assert [f"in park {number}" in everything for number in (1, 2, 3)] == [True, True, False]
    assert [f"in park {number}" in differing for number in (1, 2, 3)] == [False, True, False]


def test_a_wholly_blind_pair_is_cut_into_chunks_with_one_key_each(browser, annotator, project):
    configure(project, blind_percent=100, wholly_blind=True)
    add_pairs(project, 1, chunked=False)
    browser(annotator).annotate("1").press("2 1 a 3 1 Enter w s z Enter").says("No pairs are left").saved()
    annotation, links = stored(annotator)
    assert (annotation.latest.chunks1, annotation.latest.chunks2, links) == ([0, 2, 3], [0, 3, 4], [RUNS])
