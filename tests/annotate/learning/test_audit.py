import pytest

from annotate.jobs.runs import work
from annotate.learning.audit import disagreements
from ists.links import Link
from ists.scheme_files import SEMEVAL
from ists.suggestions import SuggestedLink
from tests.annotate.learning.stand_in import MISTYPED, RIGHT, WORSE, add_gold
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, link


@pytest.fixture
def audit(project, adjudicator, trainer):
    def run():
        assert adjudicator.post(f"/api/projects/{project.pk}/audit/").status_code == 202
        work("training")
        assert adjudicator.get(f"/api/projects/{project.pk}/audit/").json()["job"]["state"] == "done"
        return findings(adjudicator)

    return run


def findings(person, doubt=None):
    found = person.get(f"/api/projects/{person.project.pk}/findings/").json()["results"]
    return [finding for finding in found if doubt in (None, finding["doubt"])]


def doubted(project, links, said, confidence=0.9, **options):
    [gold] = add_gold(project, 1, links, **options)
    return [
        finding.gold_label
        for finding in disagreements(gold, [SuggestedLink(Link.from_json(said), confidence)], SEMEVAL)
    ]


def test_it_lists_gold_that_the_model_confidently_disagrees_with(project, adjudicator, audit):
    add_gold(project, 1, MISTYPED)
    [gold] = add_gold(project, 1, RIGHT)
    [found] = audit()
    assert (found["pair"], found["text1"], found["text2"]) == (gold.pair_id, "in park 2", "outside")
    assert (found["gold_label"], found["other_label"], found["other_pair"]) == ("SPE1 3", "REL 3", None)
    assert "says the model, 90% sure" in adjudicator.get(f"/projects/{project.pk}/audit/").text


def test_an_unsure_model_a_modifier_and_a_full_stop_are_no_disagreement(project):
    assert doubted(project, WORSE, RUNS) == ["SIMI 3"]
    assert doubted(project, WORSE, RUNS, confidence=0.7) == []
    assert doubted(project, [{**RUNS, "modifiers": ["FACT"]}], RUNS) == []
    assert doubted(project, [link([2, 3], [3])], RUNS, texts=("A dog runs .", "A brown dog sprints")) == []


def test_a_link_that_gold_lacks_or_makes_elsewhere_is_described(project):
    assert doubted(project, [DOG], RUNS) == ["no link"]
    assert doubted(project, [link([2], [4], "REL", 1)], RUNS) == ["runs ↔ outside: REL 1"]


def test_it_lists_the_rarer_label_of_the_same_two_chunks(project, adjudicator, audit):
    [odd] = add_gold(project, 1, WORSE)
    usual = add_gold(project, 3, MISTYPED)
    audit()
    [found] = findings(adjudicator, "elsewhere")
    assert (found["pair"], found["gold_label"], found["other_label"]) == (odd.pair_id, "SIMI 3", "EQUI 5")
    assert (found["other_pair"], found["strength"]) == (usual[0].pair_id, 0.75)
    page = adjudicator.get(f"/projects/{project.pk}/audit/?kind=elsewhere").text
    assert "in 75% of uses" in page
    assert "says the model" not in page


def test_swapped_chunks_agree_when_spe1_and_spe2_are_swapped_too(project, adjudicator, audit):
    add_gold(project, 1, [DOG])
    swapped = ("a brown DOG sprints far away", "a dog runs in parks")
    add_gold(project, 1, [link([0, 1, 2], [0, 1], "SPE1", 4)], texts=swapped)
    [wrong] = add_gold(project, 1, [link([0, 1, 2], [0, 1], "SPE2", 4)], texts=swapped)
    audit()
    [found] = findings(adjudicator, "elsewhere")
    assert (found["pair"], found["gold_label"], found["other_label"]) == (wrong.pair_id, "SPE2 4", "SPE1 4")


def test_a_corrected_pair_leaves_the_list_and_a_dismissed_finding_stays_away(project, adjudicator, audit):
    golds = add_gold(project, 3)
    assert len(audit()) == 3
    adjudicator.adjudicate(golds[0].pair, MISTYPED)
    dismissed, kept = findings(adjudicator)
    assert adjudicator.post(f"/api/findings/{dismissed['id']}/dismiss/").status_code == 204
    assert [finding["pair"] for finding in audit()] == [kept["pair"]]


def test_a_pair_that_is_being_annotated_again_is_neither_listed_nor_quoted(project, adjudicator, annotator, audit):
    add_pairs(project, 1)
    task = annotator.submit([DOG, WORSE[1], PARK])
    add_gold(project, 1, MISTYPED)
    assert len(audit()) == 3
    annotator.save(task, [DOG])
    assert findings(adjudicator) == []


def test_annotators_see_none_of_it(project, annotator, audit):
    add_gold(project, 1)
    [found] = audit()
    assert annotator.get(f"/api/projects/{project.pk}/findings/").status_code == 403
    assert annotator.get(f"/projects/{project.pk}/audit/").status_code == 403
    assert annotator.post(f"/api/findings/{found['id']}/dismiss/").status_code == 403
