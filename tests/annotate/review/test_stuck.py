from datetime import timedelta

from django.utils import timezone

from annotate.review.gold import gold_of
from annotate.review.models import Comment, Revision
from tests.annotate.team import DOG, configure


def stuck(manager):
    return {row["key"]: row["reason"] for row in manager.get(route(manager)).json()["results"]}


def route(manager):
    return f"/api/projects/{manager.project.pk}/stuck/"


def test_a_pair_that_everyone_skipped_is_shown_and_can_be_offered_again(project, pairs, annotator, teammate, manager):
    annotator.act(annotator.next(), "skip")
    assert stuck(manager) == {}
    teammate.act(teammate.next(), "skip")
    assert stuck(manager) == {"1": "It was skipped by annotator, teammate, and no one else is left to take it."}
    assert "1 pair is stuck" in manager.get(f"/projects/{project.pk}/").text
    assert manager.post(route(manager), {"remedy": "settle"}).json() == {"freed": 0}
    page = manager.post(f"/projects/{project.pk}/stuck/", {"remedy": "offer"}, format="multipart", follow=True)
    assert "1 pair is no longer stuck" in page.text
    assert (stuck(manager), annotator.next()["pair"]["key"]) == ({}, "1")


def test_a_pair_that_needs_too_many_people_can_make_do_and_ask_again(project, pairs, annotator, teammate, manager):
    configure(project, overlap_percent=100, overlap_people=3)
    for person in (annotator, teammate, annotator, teammate):
        person.submit([DOG])
    assert stuck(manager) == dict.fromkeys("12", "It needs 3 annotations, and no one else is left to take it.")
    assert manager.post(route(manager), {"remedy": "settle", "pairs": [pairs[0].pk]}).json() == {"freed": 1}
    assert (gold_of(project).get().origin, list(stuck(manager))) == ("agreed", ["2"])
    assert manager.put(f"/api/pairs/{pairs[0].pk}/planned/", {"planned": 3}).json()["state"] == "open"
    assert manager.put(f"/api/pairs/{pairs[0].pk}/planned/", {"planned": 1}).status_code == 400


def test_a_manager_who_annotates_is_waited_for(project, pairs, annotator, manager):
    configure(project, overlap_percent=100)
    annotator.submit(), manager.submit(), annotator.submit()
    assert stuck(manager) == {}


def test_work_that_is_sent_back_is_not_waited_for_for_ever(pairs, annotator, teammate, manager):
    manager.act(annotator.submit(), "send-back", text="Look again.")
    long_ago = timezone.now() - timedelta(days=8)
    Revision.objects.update(created=long_ago)
    assert stuck(manager) == {}
    Comment.objects.update(created=long_ago)
    assert stuck(manager) == {"1": "It has waited for over a week for annotator to submit it again."}
    manager.post(route(manager), {"remedy": "offer"})
    assert teammate.next()["pair"]["key"] == "1"
