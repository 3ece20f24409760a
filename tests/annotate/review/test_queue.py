from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotate.projects.models import Pair
from annotate.review.models import Annotation
from tests.annotate.team import DOG, Person, add_pairs, configure


def run_out(task):
    Annotation.objects.filter(pk=task["id"]).update(lease_until=timezone.now() - timedelta(seconds=1))


def test_people_get_different_pairs_and_resume_their_own(pairs, annotator, teammate):
    first = annotator.next()
    assert (first["pair"]["key"], teammate.next()["pair"]["key"]) == ("1", "2")
    assert annotator.next()["id"] == first["id"]
    assert annotator.next(besides=[first["id"]])["pair"]["key"] == "3"


def test_an_empty_queue_says_how_many_pairs_others_hold(project, annotator, teammate):
    add_pairs(project, 1)
    teammate.next()
    empty = {"reason": "finished", "held_by_others": 1, "problem": "", "skipped": 0, "first_skipped": None}
    assert annotator.ask() == {"annotation": None, "empty": empty}


def test_a_pair_without_its_suggestion_is_served_only_on_request(project, annotator):
    add_pairs(project, 1, suggested=False)
    assert annotator.ask()["empty"]["reason"] == "suggesting"
    task = annotator.next(unsuggested=True)
    assert (task["suggestion"], task["links"], task["chunks1"]) == (None, [], [0, 2, 3])


def test_staged_pairs_are_not_served(project, pairs, annotator):
    configure(project, size=0, last_position=0)
    assert annotator.next() is None


def test_least_confident_first(project, pairs, annotator):
    configure(project, queue_order="least_confident")
    Pair.objects.filter(key="2").update(confidence=0.1)
    assert annotator.next()["pair"]["key"] == "2"


def test_work_that_arrives_after_its_place_has_gone_is_kept_as_extra(project, annotator, teammate):
    (pair,) = add_pairs(project, 1)
    late = annotator.next()
    run_out(late)
    teammate.submit()
    assert annotator.save(late, [DOG], submit=True).json()["kind"] == "extra"
    assert annotator.read(late)["links"][0]["type"] == "SPE2"
    assert sum(link["type"] != "NOALI" for link in pair.golds.get(current=True).links) == 2


def test_a_lapsed_draft_comes_back_whole_if_no_one_took_the_pair(project, annotator):
    add_pairs(project, 1)
    task = annotator.next()
    annotator.save(task, [DOG])
    run_out(task)
    again = annotator.next()
    assert (again["id"], again["status"], len(again["links"])) == (task["id"], "draft", 1)


def test_a_skipped_pair_goes_to_someone_else(project, annotator, teammate):
    add_pairs(project, 1)
    assert annotator.post(f"/api/annotations/{annotator.next()['id']}/skip/").status_code == 204
    assert annotator.next() is None
    assert teammate.next()["pair"]["key"] == "1"


@pytest.mark.django_db(transaction=True)
def test_people_racing_for_pairs_never_overfill_one(project):
    configure(project, overlap_percent=100)
    add_pairs(project, 12)
    people = [Person(f"racer{number}", project, "annotator") for number in range(6)]

    def work(person):
        while task := person.next():
            person.submit(task=task)
        connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        list(pool.map(work, people))
    assert Counter(Counter(Annotation.objects.values_list("pair", flat=True)).values()) == {2: 12}
    assert set(project.pairs.values_list("state", flat=True)) == {"gold"}
