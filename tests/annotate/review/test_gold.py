import pytest

from annotate.review.gold import gold_of
from annotate.review.models import Gold
from tests.annotate.team import CHUNKS, DOG, PARK, RUNS, link


def gold(project):
    """Its origin and its links' types, or None."""
    found = gold_of(project).first()
    return found and (found.origin, [each["type"] for each in found.links if each["type"] != "NOALI"])


def revised(person):
    return [
        row["key"] for row in person.get(f"/api/projects/{person.project.pk}/pairs/?revised=true").json()["results"]
    ]


@pytest.fixture
def loser(pair, annotator, teammate, adjudicator):
    """The annotator's task on a pair that was adjudicated against both people."""
    task = annotator.submit([DOG])
    teammate.submit([PARK])
    assert adjudicator.adjudicate(pair, [RUNS]).status_code == 200
    return task


def test_adjudicated_gold_stands_when_the_annotators_come_to_agree(project, pair, loser, annotator, adjudicator):
    annotator.save(loser, [PARK])
    assert (gold(project), revised(adjudicator)) == (("adjudicated", ["EQUI"]), [])
    annotator.submit([PARK], loser)
    assert (gold(project), revised(adjudicator)) == (("adjudicated", ["EQUI"]), ["1"])
    edited, other = adjudicator.inspect(pair).json()["annotations"]
    assert (edited["after_gold"], edited["work"]["links"][0]["type"], other["after_gold"]) == (True, "SPE1", False)
    assert "1 pair has been edited" in adjudicator.get(f"/projects/{project.pk}/").text
    assert "been edited" not in annotator.get(f"/projects/{project.pk}/").text


def test_a_managers_correction_stands_when_the_only_annotator_edits(project, pairs, annotator, manager):
    task = annotator.submit([DOG])
    manager.adjudicate(pairs[0], [RUNS])
    annotator.submit([PARK], task)
    assert (gold(project), revised(manager)) == (("adjudicated", ["EQUI"]), ["1"])


def test_keeping_the_gold_answers_an_edit_until_the_next(project, pair, loser, annotator, adjudicator):
    annotator.submit([PARK], loser)
    assert adjudicator.on_gold(pair, "keep").json()["revised"] is False
    annotator.submit([RUNS], loser)
    assert revised(adjudicator) == []
    annotator.submit([DOG], loser)
    assert (revised(adjudicator), pair.golds.count()) == (["1"], 1)


def test_gold_that_no_one_settled_follows_an_edit(project, pairs, annotator):
    task = annotator.submit([DOG])
    annotator.save(task, [PARK])
    assert gold(project) is None
    annotator.submit([PARK], task)
    assert gold(project) == ("sole", ["SPE1"])


def test_sending_work_back_leaves_the_gold_and_its_provenance(project, loser, annotator, manager):
    manager.act(loser, "send-back", text="Look again.")
    assert (gold(project), annotator.next()["id"]) == (("adjudicated", ["EQUI"]), loser["id"])
    [record] = manager.exported()
    assert [each["annotator"] for each in record["provenance"]["annotations"]] == ["annotator", "teammate"]


def test_a_manager_can_drop_the_gold_with_the_work_and_restore_it(project, pair, loser, annotator, manager):
    manager.act(loser, "send-back", text="Look again.", drop_gold=True)
    assert gold(project) is None
    annotator.submit([PARK], loser)
    assert gold(project) == ("agreed", ["SPE1"])
    [earlier] = manager.inspect(pair).json()["earlier_golds"]
    assert (earlier["origin"], earlier["adjudicator"]) == ("adjudicated", "adjudicator")
    restored = manager.on_gold(pair, "restore", gold=earlier["id"]).json()
    assert (gold(project), restored["gold"]["adjudicator"]) == (("adjudicated", ["EQUI"]), "manager")
    assert [each["origin"] for each in restored["earlier_golds"]] == ["agreed", "adjudicated"]


def test_another_pairs_gold_cannot_be_restored(pairs, annotator, manager):
    task = annotator.submit([DOG])
    annotator.submit([PARK], task)
    annotator.submit()
    assert manager.on_gold(pairs[1], "restore", gold=pairs[0].golds.get(current=False).pk).status_code == 400


def test_restored_imported_gold_keeps_its_irregular_links_and_derived_chunks(project, pair, manager):
    imported = Gold.objects.create(
        pair=pair, origin="imported", derived_chunks=True, links=[link([0], [0], "EQUI", 4)], **CHUNKS
    )
    manager.adjudicate(pair, [PARK])
    manager.on_gold(pair, "restore", gold=imported.pk)
    assert gold_of(project).values_list("derived_chunks", "links__0__score").get() == (True, 4)


def test_dropping_a_correction_gives_the_pair_back_to_whoever_had_it(project, pairs, annotator, manager):
    task = annotator.next()
    manager.adjudicate(pairs[0], [RUNS])
    annotator.submit([DOG], task)
    manager.on_gold(pairs[0], "drop")
    assert gold(project) == ("sole", ["SPE2"])


def test_the_same_links_on_other_chunks_are_a_dispute(project, pair, annotator, teammate, manager):
    annotator.submit([DOG])
    teammate.submit([DOG], chunks1=[0, 1, 2, 3])
    assert (gold(project), manager.inspect(pair).json()["state"]) == (None, "disputed")
    _, assisted = manager.dashboard()["agreement"]
    # They made 6 and 7 chunks, and 5 of them alike.
    assert (assisted["f1"]["type_score"], assisted["chunk_f1"]) == pytest.approx((1, 10 / 13))


def test_an_adjudicators_draft_is_theirs_alone_and_ends_with_the_gold(pair, loser, adjudicator, manager):
    draft = {"base": adjudicator.inspect(pair).json()["version"], **CHUNKS, "links": [DOG], "decided": [1]}
    assert adjudicator.put(f"/api/pairs/{pair.pk}/draft/", draft).status_code == 204
    assert (adjudicator.inspect(pair).json()["draft"], manager.inspect(pair).json()["draft"]) == (draft, None)
    assert adjudicator.adjudicate(pair, [DOG]).json()["draft"] is None
