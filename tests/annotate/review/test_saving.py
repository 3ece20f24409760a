import pytest

from annotate.review.gold import gold_of
from annotate.review.models import Annotation
from ists.scheme_files import SEMEVAL
from tests.annotate.team import DOG, PARK, RUNS, link


def test_saves_append_revisions_and_a_draft_is_not_gold(project, pairs, annotator):
    task = annotator.next()
    annotator.save(task, [DOG])
    annotator.save(task, [DOG, PARK])
    revisions = annotator.get(f"/api/annotations/{task['id']}/revisions/").json()["results"]
    assert [(revision["number"], len(revision["links"])) for revision in revisions] == [(2, 2), (1, 1)]
    assert not gold_of(project).exists()


def test_a_stale_save_is_refused(pairs, annotator):
    task = annotator.next()
    other_tab = dict(task)
    annotator.save(task, [DOG])
    assert annotator.save(other_tab, [PARK]).status_code == 409
    assert annotator.read(task)["links"][0]["source"] == DOG["source"]


@pytest.mark.parametrize("submit", [False, True])
def test_repeating_a_save_whose_answer_was_lost_adds_nothing(pairs, annotator, submit):
    task = annotator.next()
    answers = [annotator.save(dict(task), [DOG], submit=submit, seconds=4).json()["revision"] for _ in range(2)]
    assert answers == [1, 1]
    assert Annotation.objects.get().seconds == 4


def test_submitting_covers_every_token_and_fetches_the_next_pair(project, pairs, annotator):
    answer = annotator.save(annotator.next(), [DOG], submit=True, next={}).json()
    links = gold_of(project).get().ists_links(SEMEVAL)
    assert sorted(token for each in links for token in each.source) == list(range(6))
    assert sorted(token for each in links for token in each.target) == list(range(5))
    assert answer["next"]["annotation"]["pair"]["key"] == "2"


def test_each_link_records_what_became_of_the_suggestion(pairs, annotator):
    task = annotator.submit([{**DOG, "score": 3}, PARK])
    assert [each["origin"] for each in annotator.read(task)["links"][:2]] == ["changed", "added"]
    assert Annotation.objects.values_list("accepted", "changed", "added", "removed").get() == (0, 1, 1, 1)


def test_a_later_edit_reopens_gold_and_keeps_the_place(project, pairs, annotator, teammate):
    task = annotator.submit()
    annotator.save(task, [DOG])
    assert not gold_of(project).exists()
    assert teammate.next()["pair"]["key"] == "2"
    assert annotator.next()["id"] == task["id"]


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        ([link([2], [3], "EQUI", 4)], "EQUI takes a score of 5"),
        ([link([2], [3], "SIMI", 5)], "SIMI takes a score of 1, 2, 3, 4"),
        ([link([0], [3])], "not whole chunks"),
        ([link([2], [9])], "not whole chunks"),
        ([link([2, 2], [3])], "not whole chunks"),
        ([link([2], [])], "needs words from both"),
        ([link([2], [3], "NOALI", None)], "no counterpart"),
        ([RUNS, RUNS], "same words"),
        ([RUNS, link([2], [], "NOALI", None)], "in another link"),
    ],
)
def test_work_that_breaks_the_rules_is_refused_with_its_cause(pairs, annotator, links, cause):
    response = annotator.save(annotator.next(), links)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_chunk_may_be_in_two_links_and_a_link_may_have_gaps(project, pairs, annotator):
    annotator.submit([RUNS, link([0, 1, 3, 4, 5], [3], "REL", 2, ["FACT", "POL"])])
    assert gold_of(project).get().ists_links(SEMEVAL)[1].label == "REL_FACT_POL"
