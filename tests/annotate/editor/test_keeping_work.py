from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from annotate.review.models import Annotation, Revision
from benchmarks.server import wait_for
from tests.annotate.editor.driving import stored
from tests.annotate.team import DOG, PARK, PASSWORD, RUNS, SUGGESTED


def prefetched(editor):
    """The editor, once it has asked for the next pair too."""
    editor.page.wait_for_function(
        "() => performance.getEntriesByType('resource').filter(r => r.name.endsWith('/next/')).length > 1"
    )
    return editor


def sign_in(browser, name):
    browser.context.clear_cookies()
    tab = browser.visit("/sign-in/")
    tab("[name=username]").fill(name)
    tab("[name=password]").fill(PASSWORD)
    tab.press("Enter").page.wait_for_url("/")


def test_work_goes_on_without_the_network_and_is_sent_later(editor, annotator):
    prefetched(editor).page.context.set_offline(True)
    editor.press("e d c 3 Enter").on_pair("2").press("w Backspace").saved("offline").says(
        "Your work on 2 pairs is kept"
    )
    assert not Revision.objects.exists()
    editor.page.context.set_offline(False)
    editor.saved()
    assert (stored(annotator)[0].status, stored(annotator)[1]) == ("submitted", [DOG, RUNS, PARK])
    assert (stored(annotator, "2")[0].status, stored(annotator, "2")[1]) == ("draft", [DOG])


def test_a_save_whose_answer_was_lost_is_repeated_before_newer_edits(editor, annotator):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    editor.page.route("**/revisions/", lose_the_answer)
    editor.press("e d").saved("offline").press("c 3")
    editor.page.unroute_all(behavior="wait")
    editor.saved()
    assert (stored(annotator)[0].revision_number, stored(annotator)[1]) == (2, [DOG, RUNS, PARK])


def test_kept_edits_wait_for_their_own_author_to_sign_in(browser, annotator, teammate, pairs):
    shared = browser(annotator)
    editor = prefetched(shared.annotate("1"))
    shared.context.clear_cookies()
    editor.press("e d c 3").saved("signed-out").says("Sign in again as annotator")

    sign_in(shared, "teammate")
    with editor.page.expect_response("**/api/me/"):
        assert len(shared.annotate("3").saved().links()) == len(SUGGESTED)
    editor.saved("signed-out")
    assert not Revision.objects.exists()

    sign_in(shared, "annotator")
    editor.saved()
    assert stored(annotator)[1] == [DOG, RUNS, PARK]


def test_work_from_a_closed_tab_that_lost_its_lease_is_kept_as_extra(browser, annotator, teammate, pairs):
    own = browser(annotator)
    editor = prefetched(own.annotate("1"))
    own.context.set_offline(True)
    editor.press("e d c 3 Enter").saved("offline").page.close()
    Annotation.objects.update(lease_until=timezone.now() - timedelta(minutes=1))
    teammate.submit()
    own.context.set_offline(False)
    own.annotate("2").says("kept as an extra annotation")
    assert (stored(annotator)[0].kind, stored(annotator)[1]) == ("extra", [DOG, RUNS, PARK])


def test_two_tabs_cannot_overwrite_each_other(browser, annotator, pairs):
    own = browser(annotator)
    first, second = own.annotate("1"), own.annotate("1")
    first.press("e d c 3").saved()
    second.press("w Backspace").saved("stuck").says("saved in another tab")
    assert stored(annotator)[1] == [DOG, RUNS, PARK]

    second.page.get_by_role("button", name="Keep mine").click()
    wait_for(lambda: stored(annotator)[1] == [DOG], "the second tab's work", 20)
    first.press("1").saved("stuck").page.get_by_role("button", name="Take the other").click()
    expect(first("#board .link")).to_have_count(1)
    assert stored(annotator)[0].revision_number == 2
