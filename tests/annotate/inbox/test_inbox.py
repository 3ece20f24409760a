from importlib import import_module

from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.projects.models import Membership
from annotate.projects.projects import create_project
from annotate.review import threads
from annotate.review.models import Annotation, Sighting, Thread
from tests.annotate.forms import Browser
from tests.annotate.team import DOG, add_pairs, configure


def inbox(person, box="waiting", **query):
    """Each pair's key with its matters. The count agrees with the list."""
    listed = person.get("/api/inbox/", {"box": box, **query}).json()["results"]
    if box == "waiting" and not query:
        assert person.get("/api/inbox/count/").json()["count"] == len(listed)
    return {each["key"]: each["matters"] for each in listed}


def resolve(person, task, resolved=True, **body):
    return person.put(f"/api/annotations/{task['id']}/thread/", {"resolved": resolved, **body})


def flag(person, task, flagged=True):
    person.put(f"/api/annotations/{task['id']}/flag/", {"flagged": flagged})


def test_a_question_waits_for_the_managers_and_their_reply_for_whoever_asked(annotator, teammate, manager, pairs):
    task = annotator.next()
    annotator.act(task, "comments", text="Is it a place?")
    assert (inbox(manager), inbox(annotator), inbox(teammate, "open")) == ({"1": ["question"]}, {}, {})
    manager.act(task, "comments", text="Yes.")
    resolve(manager, task)
    assert (inbox(manager), inbox(annotator)) == ({}, {"1": ["reply"]})
    annotator.act(task, "thread/read", seen=1)
    assert inbox(annotator) == {"1": ["reply"]}
    annotator.act(task, "thread/read", seen=2)
    assert (inbox(annotator), inbox(annotator, "resolved")) == ({}, {"1": []})
    resolve(annotator, task, False)
    assert inbox(manager) == {"1": ["question"]}


def test_resolving_clears_a_flag_and_reopening_raises_it_again(project, annotator, manager, pairs):
    task = annotator.submit()
    assert resolve(manager, task).status_code == 400
    flag(annotator, task)
    assert inbox(manager) == {"1": ["flag"]}
    assert resolve(manager, task).json() == resolve(manager, task).json()
    assert (inbox(manager), project.pairs.filter(flagged=True).count()) == ({}, 0)
    resolve(manager, task, False)
    assert (inbox(manager), project.pairs.filter(flagged=True).count()) == ({"1": ["flag"]}, 1)
    flag(annotator, task, False)
    assert inbox(manager, "open") == {}


def test_a_new_comment_reopens_a_thread_and_is_never_resolved_unread(annotator, manager, pairs):
    task = annotator.next()
    annotator.act(task, "comments", text="One?")
    resolve(manager, task, seen=1)
    annotator.act(task, "comments", text="Two?")
    assert resolve(manager, task, seen=1).status_code == 409
    assert inbox(manager) == {"1": ["question"]}


def test_work_that_is_sent_back_waits_until_it_is_submitted_again(annotator, manager, pairs):
    task = annotator.submit()
    manager.act(task, "send-back", text="Look again.")
    annotator.save(task, [DOG]), resolve(annotator, task)
    assert (inbox(annotator), inbox(manager)) == ({"1": ["sent_back"]}, {})
    annotator.submit([DOG], task), annotator.save(task, [])
    assert inbox(annotator) == {}


def test_a_skip_shows_its_reason_and_the_queue_is_not_finished_while_it_remains(project, annotator, teammate, manager):
    add_pairs(project, 2)
    first = annotator.next()
    annotator.act(first, "skip", reason="Garbled."), annotator.act(first, "skip", reason="Garbled.")
    annotator.act(annotator.next(), "skip")
    assert inbox(manager) == inbox(annotator, "skipped") == {"1": ["skip"], "2": ["skip"]}
    [reason] = manager.get("/api/inbox/").json()["results"][1]["comments"]
    assert (reason["text"], reason["occasion"]) == ("Garbled.", "skip")
    empty = annotator.ask()["empty"]
    assert (empty["reason"], empty["skipped"], empty["first_skipped"]) == ("skipped", 2, first["id"])
    teammate.submit(), teammate.submit()
    assert (annotator.ask()["empty"]["reason"], inbox(manager)) == ("finished", {"1": ["skip"]})


def test_a_skipped_pair_is_taken_up_in_its_place_or_else_as_extra(annotator, teammate, manager, pairs):
    task = annotator.next()
    annotator.save(task, [DOG]), annotator.act(task, "skip")
    again = annotator.act(task, "take-up").json()
    assert (again["status"], again["kind"], len(again["links"]), inbox(manager)) == ("draft", "planned", 1, {})
    assert (annotator.next()["id"], teammate.submit()["pair"]["key"]) == (task["id"], "2")
    assert Annotation.objects.get(pk=task["id"]).lease_until is not None
    annotator.act(task, "skip"), teammate.next()
    assert annotator.act(task, "take-up").json()["kind"] == "extra"
    annotator.act(task, "skip"), manager.put(f"/api/pairs/{pairs[0].pk}/excluded/", {"excluded": True})
    assert (annotator.act(task, "take-up").status_code, inbox(manager), inbox(annotator, "skipped")) == (400, {}, {})


def test_the_inbox_shows_no_thread_whose_pair_its_reader_may_not_inspect(
    project, annotator, adjudicator, manager, outsider, pairs
):
    configure(project, overlap_percent=100)
    task, own = annotator.submit(), manager.next()
    annotator.act(task, "comments", text="I made it SPE2.")
    assert inbox(manager, "open") == inbox(adjudicator, "open") == inbox(outsider, "open") == {}
    assert not Sighting.objects.exists()
    manager.submit(task=own)
    assert inbox(manager) == inbox(adjudicator) == {"1": ["question"]}
    assert [each.user for each in Sighting.objects.all()] == [manager.user]
    Membership.objects.filter(user=annotator.user).delete()
    assert inbox(annotator, "open") == {}


def test_one_inbox_gathers_all_projects_in_a_fixed_number_of_queries(project, annotator, manager, pairs):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert manager.get("/inbox/").status_code == 200
        return len(made)

    annotator.act(annotator.next(), "skip", reason="No.")
    few = queries()
    annotator.project = other = create_project(name="Other", manager=manager.user)
    other.memberships.create(user=annotator.user)
    for _ in add_pairs(other, 3):
        annotator.act(annotator.next(), "skip", reason="No.")
    assert (queries(), len(inbox(manager, project=other.pk))) == (few, 3)
    assert '"badge open">4<' in manager.get("/").text
    configure(other, archived=True)
    assert inbox(manager) == {"1": ["skip"]}


def test_the_page_sends_what_was_typed_with_any_button_and_only_once(annotator, manager, pairs):
    task = annotator.next()
    annotator.act(task, "comments", text="<b>Why?</b>")
    browser, action = Browser(manager.user), f"/inbox/{task['id']}/?box=waiting&page=1"
    assert "&lt;b&gt;Why?" in browser.get("/inbox/").text
    send = browser.form("/inbox/", action, text="Because.", do="resolve")
    assert [send().status_code, send().status_code] == [302, 302]
    thread = annotator.get(f"/api/annotations/{task['id']}/thread/").json()
    assert (thread["resolved_by"], [each["text"] for each in thread["comments"][1:]]) == ("manager", ["Because."])


def test_a_thread_has_a_limit(annotator, pairs, monkeypatch):
    monkeypatch.setattr(threads, "MAX_COMMENTS", 1)
    task = annotator.next()
    assert [annotator.act(task, "comments", text="?").status_code for _ in range(2)] == [201, 400]


def test_an_upgrade_puts_earlier_comments_flags_and_skips_in_the_inbox(project, annotator, manager):
    add_pairs(project, 5)
    asked, answered, flagged, _ = (annotator.submit() for _ in range(4))
    annotator.act(asked, "comments", text="?"), manager.act(answered, "comments", text="!")
    flag(annotator, flagged), annotator.act(annotator.next(), "skip")
    Thread.objects.all().delete()
    import_module("annotate.review.migrations.0009_threads_of_earlier_work").open_threads(apps, None)
    assert (inbox(manager), inbox(annotator)) == ({"1": ["question"], "3": ["flag"], "5": ["skip"]}, {"2": ["reply"]})
