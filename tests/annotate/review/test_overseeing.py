from annotate.projects.models import Membership
from annotate.review.gold import gold_of
from tests.annotate.team import DOG, PARK, add_pairs


def test_work_sent_back_comes_first_with_its_comment(project, pairs, annotator, manager):
    task = annotator.submit()
    manager.post(f"/api/annotations/{task['id']}/send-back/", {"text": "Look at the park."})
    again = annotator.next()
    assert (again["id"], again["comments"][0]["text"]) == (task["id"], "Look at the park.")
    assert not gold_of(project).exists()
    annotator.submit(task=again)
    assert gold_of(project).exists()


def test_a_draft_cannot_undo_a_managers_correction(project, pairs, annotator, manager):
    task = annotator.next()
    manager.adjudicate(pairs[0], [PARK])
    assert annotator.save(task, [DOG], submit=True).json()["kind"] == "extra"
    assert gold_of(project).get().origin == "adjudicated"


def test_an_excluded_pair_is_neither_served_nor_gold_until_it_is_put_back(project, pairs, annotator, manager):
    annotator.submit()
    for pair in pairs[:2]:
        manager.put(f"/api/pairs/{pair.pk}/excluded/", {"excluded": True})
    assert (gold_of(project).count(), annotator.next()["pair"]["key"]) == (0, "3")
    manager.put(f"/api/pairs/{pairs[0].pk}/excluded/", {"excluded": False})
    assert gold_of(project).count() == 1


def test_fixing_text_keeps_the_old_work_and_asks_again(project, annotator, manager):
    (pair,) = add_pairs(project, 1)
    annotator.submit()
    fixed = manager.post(f"/api/pairs/{pair.pk}/text/", {"text1": "A cat runs.", "text2": pair.text2}).json()
    assert (fixed["pair"]["key"], fixed["replaces"], project.pairs.count()) == ("1", pair.pk, 1)
    assert not gold_of(project).exists()
    assert manager.inspect(pair).json()["annotations"][0]["work"]["links"][0]["type"] == "SPE2"
    task = annotator.next(unsuggested=True)
    assert (task["pair"]["tokens1"], task["chunks2"]) == (["A", "cat", "runs", "."], [0, 3, 4])


def test_a_flag_shows_on_the_pair_until_it_is_cleared(project, pairs, annotator, manager):
    flag = f"/api/annotations/{annotator.next()['id']}/flag/"
    annotator.put(flag, {"flagged": True})
    assert project.pairs.filter(flagged=True).count() == 1
    manager.put(flag, {"flagged": False})
    assert not project.pairs.filter(flagged=True).exists()


def test_a_newcomer_practises_on_gold_with_a_score_and_leaves_it_alone(project, pairs, annotator, teammate):
    annotator.submit([DOG, PARK])
    Membership.objects.filter(user=teammate.user).update(practice_pairs=1)
    task = teammate.next()
    assert (task["kind"], task["suggestion"], task["gold"]) == ("practice", None, None)
    teammate.submit([DOG], task)
    feedback = teammate.read(task)
    assert 0 < feedback["practice"]["score"] < 1
    assert feedback["gold"]["links"][1]["type"] == "SPE1"
    teammate.submit([DOG, PARK], task)
    assert teammate.read(task)["practice"]["score"] == feedback["practice"]["score"]
    assert gold_of(project).get().origin == "sole"
    assert teammate.next()["kind"] == "planned"


def test_an_excluded_pair_stays_excluded_when_its_text_is_fixed(project, annotator, manager):
    (pair,) = add_pairs(project, 1)
    manager.put(f"/api/pairs/{pair.pk}/excluded/", {"excluded": True})
    fixed = manager.post(f"/api/pairs/{pair.pk}/text/", {"text1": "A cat runs.", "text2": pair.text2}).json()
    assert (fixed["state"], annotator.next(unsuggested=True)) == ("excluded", None)


def test_whoever_has_a_withdrawn_pair_open_is_told_and_their_work_is_kept(pairs, annotator, teammate, manager):
    first, second = annotator.next(), teammate.next()
    assert annotator.save(first, [DOG]).json()["withdrawn"] is None
    manager.put(f"/api/pairs/{pairs[0].pk}/excluded/", {"excluded": True})
    manager.post(f"/api/pairs/{pairs[1].pk}/text/", {"text1": "A cat runs.", "text2": pairs[1].text2})
    assert annotator.save(first, [PARK]).json()["withdrawn"] == "excluded"
    assert teammate.read(second)["withdrawn"] == "replaced"
    assert manager.inspect(pairs[0]).json()["annotations"][0]["work"]["links"][0]["type"] == "SPE1"
