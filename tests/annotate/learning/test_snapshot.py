from annotate.jobs.runs import work
from annotate.learning.audit import request_audit
from annotate.projects.models import Pair
from annotate.projects.projects import create_project
from annotate.review.models import Gold
from annotate.review.pairs import fix_text, set_excluded
from tests.annotate.learning.stand_in import MISTYPED, RIGHT, WORSE, add_gold
from tests.annotate.team import CHUNKS, add_pairs


def keys(gold_ids):
    return set(Gold.objects.filter(pk__in=gold_ids).values_list("pair__key", flat=True))


def test_only_this_projects_finished_gold_is_trained_on(project, annotator, trainer, retrain):
    add_pairs(project, 3)
    annotator.submit(RIGHT)
    annotator.save(annotator.next(), RIGHT)
    set_excluded(pair=add_gold(project, 1)[0].pair, excluded=True)
    add_gold(create_project(name="Other"), 10)
    run = retrain()
    [pair] = trainer.calls[0]["pairs"]
    assert (pair.id, [link.type for link in pair.links]) == ("1", ["SPE2", "EQUI", "SPE1"])
    assert run.snapshot["training"] == [Gold.objects.get(pair__project=project, pair__key="1").pk]


def test_no_pair_changes_sides_as_gold_comes_goes_and_turns_blind(project, trainer, retrain):
    add_gold(project, 50)
    first = keys(retrain().snapshot["held_out"])
    trained = trainer.trained_ids
    for pair in project.pairs.filter(key__in=sorted(first)[:5]):
        set_excluded(pair=pair, excluded=True)
    project.pairs.filter(key__in=sorted(trained)[:5]).update(blind=True)
    second = keys(retrain().snapshot["held_out"])
    project.pairs.update(state="gold")
    add_gold(project, 50)
    third = keys(retrain().snapshot["held_out"])
    assert (len(first), len(second), len(third)) == (10, 5, 20)
    assert second < first < third
    assert not third & trainer.trained_ids


def test_duplicates_follow_the_first_copy_and_are_scored_once(project, trainer, retrain):
    golds = add_gold(project, 10)
    held_out = keys(retrain().snapshot["held_out"])
    for gold in golds:
        add_gold(project, 1, [], texts=(gold.pair.text2.upper(), gold.pair.text1.lower()), chunks1=[0], chunks2=[0])
    snapshot = retrain().snapshot
    assert keys(snapshot["held_out"]) == held_out
    trained = keys(snapshot["training"])
    assert len(trained) == 16
    assert not trained & {str(int(key) + 10) for key in held_out}


def test_a_pair_keeps_its_side_when_its_text_is_corrected(project, trainer, retrain):
    add_gold(project, 20)
    held_out = keys(retrain().snapshot["held_out"])
    for pair in list(project.pairs):
        fixed = fix_text(pair=pair, text1=pair.text1.replace("dog", "cat"), text2=pair.text2)
        Gold.objects.create(pair=fixed, origin="sole", links=RIGHT, **CHUNKS)
    project.pairs.update(state="gold")
    assert keys(retrain().snapshot["held_out"]) == held_out


def test_the_chunker_learns_peoples_boundaries_and_never_derived_ones(project, trainer, retrain):
    add_gold(project, 1)
    add_gold(project, 1, origin="imported", derived_chunks=True)
    Pair.objects.filter(key="1").update(chunks1=[0], chunks2=[0])
    retrain()
    assert [pair.chunks1 for pair in trainer.calls[0]["pairs"]] == [(0, 2, 3), None]


def test_the_models_are_scored_without_the_golds_links_or_chunks(project, trainer, retrain):
    add_gold(project, 10)
    retrain()
    assert [(pair.links, pair.chunks1) for pair in trainer.asked] == [(None, None)] * 4


def test_fifty_blind_pairs_decide_alone_and_forty_nine_do_not(project, trainer, retrain):
    add_gold(project, 600, MISTYPED)  # People accepted the live model's mistake, unless they could not see it.
    add_gold(project, 49, blind=True)
    verdict = retrain().version.verdict
    assert (verdict.deciding, verdict.unswayed, verdict.promoted) == (129, 49, False)
    add_gold(project, 1, blind=True)
    verdict = retrain().version.verdict
    assert (verdict.held_out, verdict.deciding, verdict.promoted) == (130, 50, True)


def test_imported_gold_counts_as_blind_until_the_audit_has_swayed_it(project, adjudicator, trainer, retrain):
    add_gold(project, 10, origin="imported", condition="blind")
    run = retrain()
    assert run.version.verdict.unswayed == 2
    request_audit(project=project)
    work("training")
    assert adjudicator.adjudicate(Gold.objects.get(pk=run.snapshot["held_out"][0]).pair, WORSE).status_code == 200
    assert retrain().version.verdict.unswayed == 1
