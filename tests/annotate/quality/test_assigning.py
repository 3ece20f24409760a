import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotate.projects.models import Assignment
from annotate.quality.models import Action
from annotate.review.queue import Empty, next_annotation
from annotate.review.stuck import stuck_pairs
from annotate.workspace.projects import delete_project
from tests.annotate.quality.studies import act, annotators, change, drain, forecast, reason, route, stuck, undo
from tests.annotate.team import add_pairs, configure

BOTH = ["annotator", "teammate"]


def test_overlap_is_exact_and_even_though_people_work_one_after_another(project, manager):
    add_pairs(project, 30)
    people = annotators(project, "ann", "bo", "cy")
    terms = {"filters": {"batch": 1}, "overlap_percent": 20, "blind_percent": 10}
    assert "6 of them will go to 2 people. Each two of ann, bo and cy will share 2." in forecast(
        manager, "assign", **terms
    )
    act(manager, "assign", **terms)
    assert manager.dashboard()["progress"]["remaining"] == 36
    ann, bo, cy = (set(drain(project, user)) for user in people)
    assert [len(ann & bo), len(ann & cy), len(bo & cy), len(ann | bo | cy)] == [2, 2, 2, 30]
    assert project.pairs.filter(blind=True).count() == 3


def test_the_projects_own_shares_are_exact_in_each_batch(project):
    configure(project, overlap_percent=20, blind_percent=10)
    add_pairs(project, 10), add_pairs(project, 110)
    (ann,), held = annotators(project, "ann"), []
    while not isinstance(task := next_annotation(project=project, user=ann, besides=held), Empty):
        held.append(task.pk)
    assert Counter(project.pairs.filter(planned=2).values_list("batch__number", flat=True)) == {1: 2, 2: 22}
    assert Counter(project.pairs.filter(blind=True).values_list("batch__number", flat=True)) == {1: 1, 2: 11}


def test_a_filtered_set_goes_first_and_only_to_its_people(project, pairs, manager, annotator, teammate):
    act(manager, "assign", filters={"q": "park 3"}, people=["annotator"])
    assert (drain(project, annotator.user, most=1), drain(project, teammate.user)) == (["3"], ["1", "2"])
    add_pairs(project, 1)
    act(manager, "assign", filters={"batch": 2}, people=["annotator"])
    assert (reason(teammate), stuck(manager)) == ("assigned", {})


def test_a_quota_stops_a_person_and_what_is_left_over_shows_as_stuck(project, pairs, manager, annotator, teammate):
    terms = {"people": ["annotator"], "quotas": {"annotator": 1}}
    assert "The quotas fall 2 annotations short" in forecast(manager, "assign", **terms)
    given = act(manager, "assign", **terms)["assignment"]
    assert stuck(manager) == {}
    assert (drain(project, annotator.user), reason(annotator)) == (["1"], "quota")
    why = "It is assigned to annotator, and no one of them is left to take it. Quota reached by annotator."
    assert stuck(manager) == {"2": why, "3": why}
    manager.put(route(manager, f"assignments/{given}/quotas"), {"quotas": {"annotator": 2}})
    assert (stuck(manager), drain(project, annotator.user)) == ({}, ["2"])
    assert manager.post(route(manager, "stuck"), {"remedy": "offer"}).json() == {"freed": 1}
    assert drain(project, teammate.user) == ["3"]


def test_a_quota_keeps_room_for_the_overlap(project, manager, annotator, teammate):
    add_pairs(project, 10)
    act(manager, "assign", people=BOTH, quotas={"annotator": 4}, overlap_percent=30)
    first, second = drain(project, annotator.user), drain(project, teammate.user)
    assert (len(first), len({*first} & {*second}), project.pairs.filter(state="gold").count()) == (4, 3, 10)


def test_a_place_that_is_skipped_or_left_goes_to_the_others(project, manager, annotator, teammate):
    add_pairs(project, 3)
    (third,) = annotators(project, "third")
    act(manager, "assign", people=[*BOTH, "third"], overlap_percent=100)
    annotator.act(annotator.next(), "skip")
    manager.delete(route(manager, f"people/{annotator.user.pk}"))
    assert (len(drain(project, teammate.user)), len(drain(project, third)), stuck(manager)) == (3, 3, {})


def test_pairs_reserved_for_someone_who_cannot_sign_in_are_stuck(project, pairs, manager, annotator, teammate):
    act(manager, "assign", people=BOTH, overlap_percent=100)
    drain(project, annotator.user, most=1)
    teammate.user.is_active = False
    teammate.user.save()
    assert list(stuck(manager)) == ["1"]
    assert stuck(manager)["1"].endswith("No longer here: teammate.")


def test_batches_are_served_in_their_order_and_not_while_paused(project, manager, annotator):
    for _ in range(3):
        add_pairs(project, 2)
    change(manager, order=[3, 1], pause=[1])
    assert [row["number"] for row in manager.get(route(manager, "rounds")).json()["batches"]] == [3, 1, 2]
    assert (drain(project, annotator.user), reason(annotator), stuck(manager)) == (["5", "6", "3", "4"], "paused", {})
    change(manager, resume=[1])
    assert (drain(project, annotator.user), reason(annotator)) == (["1", "2"], "finished")


def test_a_pause_lets_people_finish_only_what_they_have_seen(project, manager, annotator):
    add_pairs(project, 2)
    seen = annotator.next()
    annotator.next(besides=[seen["id"]], ahead=True)
    change(manager, pause=[1])
    assert (drain(project, annotator.user), reason(annotator)) == (["1"], "paused")


def test_an_archived_project_hands_out_nothing_and_says_so(project, pairs, annotator):
    annotator.next()
    configure(project, archived=True)
    assert reason(annotator) == "archived"


def test_a_pilot_gives_everyone_the_same_blind_pairs_and_holds_the_rest(project, manager, annotator, teammate):
    add_pairs(project, 8)
    form = {"action": "pilot", "size": 3, "people": BOTH, "hold": "on"}
    page = manager.post(f"/projects/{project.pk}/actions/", form, format="multipart", follow=True)
    assert "Started a pilot of 3 pairs." in page.text
    assert (annotator.next()["suggestion"], reason(manager)) == (None, "piloting")
    first = drain(project, annotator.user)
    assert (len(first), drain(project, teammate.user), reason(annotator)) == (3, first, "piloting")
    assert "3 pairs are left out: in a pilot" in forecast(manager, "assign")
    manager.post(f"/projects/{project.pk}/rounds/", {"piloting": "false"}, format="multipart")
    assert len(drain(project, annotator.user)) == 5


def test_undoing_brings_back_the_earlier_terms(project, pairs, manager, annotator, teammate):
    first = act(manager, "assign", people=["annotator"])
    for later in (act(manager, "assign", people=["teammate"]), act(manager, "pilot", people=BOTH, size=1))[::-1]:
        assert undo(manager, later).json()["summary"].endswith("Undone.")
    assert (reason(teammate), drain(project, annotator.user, most=1)) == ("assigned", ["1"])
    undo(manager, first)
    assert (drain(project, teammate.user), undo(manager, first).status_code) == (["2", "3"], 409)


def test_a_fixed_text_stays_with_its_people(project, pairs, manager, annotator, teammate):
    given = act(manager, "assign", people=["annotator"])
    manager.post(f"/api/pairs/{pairs[0].pk}/text/", {"text1": "A cat runs in park 1", "text2": pairs[0].text2})
    assert teammate.next(unsuggested=True) is None
    assert undo(manager, given).json()["summary"] == "Assigned 3 pairs. Undone."


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ({"people": ["outsider"]}, "outsider is not a member"),
        ({"people": ["manager"], "overlap_percent": 10}, "Overlap pairs go to 2 people"),
        ({"quotas": {"manager": 3}}, "is not among the chosen"),
        ({"filters": {"batch": 9}}, "has no batch 9"),
        ({"filters": {"btach": 1}}, "no such filter"),
        ({"action": "pilot", "people": ["manager"]}, "two or more people"),
        ({"action": "pilot", "people": ["manager", "annotator"]}, "Only 3 pairs here are unopened"),
    ],
)
def test_bad_terms_are_refused_and_change_nothing(project, pairs, manager, annotator, outsider, body, refusal):
    response = manager.post(route(manager, "actions"), {"action": "assign", **body})
    assert (response.status_code, project.actions.count(), project.assignments.count()) == (400, 0, 0)
    assert refusal in response.text


@pytest.mark.parametrize("seed", range(5))
def test_once_everyone_has_finished_just_the_unfinished_pairs_are_stuck(project, manager, seed):
    rng = random.Random(seed)
    pairs, people = add_pairs(project, 10), annotators(project, "ann", "bo", "cy", "di")
    for _ in range(3):
        names = [user.username for user in rng.sample(people, rng.choice([0, 2, 3]))]
        terms = {"people": names, "quotas": {name: rng.choice([None, 1, 3]) for name in names}}
        ids = [pair.pk for pair in rng.sample(pairs, 6)]
        manager.post(route(manager, "actions"), {"action": "assign", "pairs": ids, "overlap_percent": 50, **terms})
        drain(project, rng.choice(people), most=1)
        if task := rng.choice([None, *people]):
            manager.force_authenticate(task)
            if task := manager.next():
                manager.act(task, "skip")
            manager.force_authenticate(manager.user)
    while [key for user in people for key in drain(project, user)]:
        pass
    assert set(stuck_pairs(project)) == set(project.pairs.filter(state="open"))


@pytest.mark.django_db(transaction=True)
def test_tabs_racing_for_pairs_never_pass_a_quota(project, manager, annotator):
    add_pairs(project, 12)
    act(manager, "assign", people=["annotator"], quotas={"annotator": 5})

    def claim(_):
        held = []
        while not isinstance(task := next_annotation(project=project, user=annotator.user, besides=held), Empty):
            held.append(task.pk)
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(claim, range(6)))
    assert (project.annotations.count(), project.pairs.filter(planned=1).count()) == (5, 5)


def test_assigning_a_batch_again_starts_from_its_terms(project, pairs, manager, annotator, teammate):
    act(manager, "assign", filters={"batch": 1}, people=BOTH, quotas={"teammate": 7}, overlap_percent=35)
    page = manager.get(f"/projects/{project.pk}/actions/", {"action": "assign", "batch": 1}).text
    assert all(text in page for text in ('value="teammate" checked', 'value="7"', 'value="35"'))
    assert 'value="manager" checked' not in page


def test_a_project_can_be_deleted_with_its_assignments(project, pairs, manager, annotator):
    act(manager, "assign", people=["annotator"])
    annotator.submit()
    delete_project(project=project)
    assert (Assignment.objects.count(), Action.objects.count()) == (0, 0)
