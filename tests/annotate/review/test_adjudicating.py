import pytest

from annotate.projects.models import joined
from annotate.review.gold import gold_of
from annotate.review.models import Comparison, Gold, SharedLink
from tests.annotate.team import CHUNKS, DOG, PARK, RUNS, link


def test_gold_waits_for_everyone_and_needs_no_adjudicator_if_they_agree(project, pair, annotator, teammate):
    annotator.submit([DOG, RUNS])
    assert not gold_of(project).exists()
    teammate.submit([RUNS, DOG])
    assert gold_of(project).get().origin == "agreed"


def test_a_dispute_is_not_gold_until_it_is_adjudicated(project, pair, annotator, teammate, adjudicator):
    loser, winner = annotator.submit([DOG]), teammate.submit([DOG, PARK])
    assert adjudicator.get(f"/api/projects/{project.pk}/disputes/").json() == {"count": 1, "pairs": [pair.pk]}
    assert not gold_of(project).exists()
    assert annotator.read(loser)["gold"] is None
    assert adjudicator.adjudicate(pair, [DOG, PARK]).json()["gold"]["origin"] == "adjudicated"
    differing = f"/api/projects/{project.pk}/annotations/?differing=true"
    assert (annotator.get(differing).json()["count"], teammate.get(differing).json()["count"]) == (1, 0)
    assert annotator.read(loser)["gold"]["links"][1]["type"] == "SPE1"
    assert teammate.read(winner)["revision"] == 1


def test_submitting_the_same_work_again_does_not_undo_an_adjudication(project, pair, annotator, teammate, adjudicator):
    task = annotator.submit([DOG])
    teammate.submit([PARK])
    adjudicator.adjudicate(pair, [RUNS])
    annotator.submit([DOG], task)
    assert gold_of(project).get().origin == "adjudicated"


def test_an_adjudication_of_work_that_has_changed_is_refused(pair, annotator, teammate, adjudicator):
    task = annotator.submit([DOG])
    teammate.submit([PARK])
    seen = adjudicator.inspect(pair).json()["version"]
    annotator.submit([RUNS], task)
    assert adjudicator.adjudicate(pair, [DOG], base=seen).status_code == 409


def test_no_one_sees_another_persons_work_before_doing_their_own(pair, annotator, adjudicator, manager):
    task = annotator.submit()
    revisions = f"/api/annotations/{task['id']}/revisions/"
    assert (adjudicator.inspect(pair).status_code, adjudicator.get(revisions).status_code) == (403, 403)
    manager.next()
    assert (manager.inspect(pair).status_code, manager.get(revisions).status_code) == (403, 403)


def test_agreement_is_recorded_and_not_flattered_by_copying_gold(pair, annotator, teammate, adjudicator):
    task = annotator.submit([DOG, RUNS])
    teammate.submit([{**DOG, "type": "SIMI", "score": 2}])
    adjudicator.adjudicate(pair, [DOG])
    annotator.submit([DOG], task)
    assert Comparison.objects.values_list("gold_weight", "gold_ali", "gold_type").get() == pytest.approx((3, 2, 0))
    assert SharedLink.objects.values_list("types", "scores").get() == (joined(["SIMI", "SPE2"]), "2 4")


def test_an_irregular_imported_link_is_kept_until_it_is_touched(pair, manager):
    irregular = link([0], [0], "EQUI", 4)
    Gold.objects.create(pair=pair, origin="imported", links=[irregular], **CHUNKS)
    assert manager.adjudicate(pair, [irregular, RUNS]).status_code == 200
    assert manager.adjudicate(pair, [{**irregular, "score": 3}]).status_code == 400
