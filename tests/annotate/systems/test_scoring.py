from dataclasses import replace

import pytest

from aligner.errors import ModelError, PairTooLong
from annotate.jobs.jobs import enqueue
from annotate.jobs.runs import work
from annotate.learning.runs import request_retraining
from annotate.projects.models import Pair, scheme_as_text
from annotate.review.pairs import set_excluded
from annotate.suggestions.models import Suggestion
from annotate.suggestions.suggestions import request_suggestions
from annotate.systems.models import Prediction, Scoring
from annotate.workspace.projects import delete_project
from ists.scheme_files import SEMEVAL, preset
from tests.annotate.learning.stand_in import MISTYPED, RIGHT, WORSE, Parrot, add_gold
from tests.annotate.systems.imported import add_system, pairs_of
from tests.annotate.team import CHUNKS, add_pairs, configure, link


def test_every_kind_of_system_is_scored_and_annotators_are_shown_what_they_were(project, score, compare):
    imported = add_system(project, "default", pairs_of(add_gold(project, 5)), RIGHT[:1])
    add_pairs(project, 2)
    request_retraining(project=project)
    work("training")
    before = list(Suggestion.objects.values()), list(Pair.objects.values())
    score()
    assert (list(Suggestion.objects.values()), list(Pair.objects.values())) == before
    systems = compare()["by_key"]
    assert list(systems) == ["default-v1", "default", "pointer", "imatch", imported, "multilingual"]
    assert systems[imported]["name"] == "default (imported)"


def test_a_model_gets_no_links_and_golds_chunks_only_if_asked_and_not_derived(project, models, score):
    add_gold(project, 1)
    add_gold(project, 1, derived_chunks=True)
    score("default", "default.gold-chunks")
    assert [(pair.links, pair.chunks1) for pair in models.asked] == [
        *[(None, None)] * 2,
        (None, tuple(CHUNKS["chunks1"])),
        (None, None),
    ]


@pytest.mark.parametrize(
    ("scheme", "keys", "figures"),
    [("words", ["multilingual"], ["Precision", "Recall", "F1", "AER"]), ("nli", ["default", "multilingual"], None)],
)
def test_only_the_aligners_that_fit_are_scored_by_the_schemes_figures(
    project, manager, score, compare, scheme, keys, figures
):
    configure(project, scheme_text=scheme_as_text(preset(scheme)))
    add_gold(project, 2, [link([2], [3], next(iter(project.scheme.offered)), None)])
    score()
    assert sorted(systems := compare()["by_key"]) == keys
    assert list(systems["multilingual"]["figures"]) == (figures or ["Link", "Link+Label"])
    assert manager.get(f"/projects/{project.pk}/systems/").status_code == 200


def test_changed_gold_leaves_the_figures_at_once_and_only_new_pairs_are_predicted(
    project, manager, models, score, compare
):
    changed, excluded, removed, _ = pairs_of(add_gold(project, 4))
    score("default")
    manager.adjudicate(changed, MISTYPED)
    set_excluded(pair=excluded, excluded=True)
    removed.delete()
    add_gold(project, 1)
    before = compare()
    assert (before["pairs"]["gold"], before["pairs"]["unscored"], before["pairs"]["compared"]) == (3, 2, 1)
    assert "2 gold pairs are new or changed" in manager.get(f"/projects/{project.pk}/systems/").text
    models.asked.clear()
    score("default")
    after = compare()
    assert ([pair.id for pair in models.asked], after["pairs"]["compared"]) == (["5"], 3)
    assert after["compared"][0]["figures"]["Type"]["value"] > before["compared"][0]["figures"]["Type"]["value"]


def test_results_say_when_the_graph_the_predictions_or_the_labels_have_changed(project, models, score, compare):
    pairs = pairs_of(add_gold(project, 2))
    theirs = add_system(project, "Theirs", pairs, WORSE)
    score("default", theirs)
    request_suggestions(project=project, afresh=True)
    add_system(project, "Theirs", pairs, RIGHT)
    assert sum("out of date" in warning for warning in compare()["warnings"]) == 2
    score("default", theirs)
    assert (len(models.asked), compare()["by_key"][theirs]["figures"]["Type"]["value"]) == (4, 1)

    for change, compared in (({"colour": "pink"}, 2), ({"name": "SAME", "formerly": ("EQUI",)}, 0)):
        labels = (replace(SEMEVAL.labels[0], **change), *SEMEVAL.labels[1:])
        configure(project, scheme_text=scheme_as_text(replace(SEMEVAL, labels=labels)))
        assert len(compare()["compared"]) == compared
        assert not any("out of date" in warning for warning in compare()["warnings"])
    assert compare()["systems"][0]["outdated"] == "the scheme has changed"


def test_a_model_that_fails_holds_up_no_other_and_a_refused_pair_counts_as_missed(project, monkeypatch, score, compare):
    def align(self, pairs, graph, scheme, align=Parrot.align):
        if self.config["method"] == "pointer":
            raise ModelError("Its encoder cannot be downloaded.")
        if any(pair.id == "1" for pair in pairs):
            raise PairTooLong("1", "it is long")
        return align(self, pairs, graph, scheme)

    monkeypatch.setattr(Parrot, "align", align)
    add_gold(project, 2)
    score("pointer", "imatch")
    answer = compare()
    assert {each["key"]: each["problem"] for each in answer["systems"]}[
        "pointer"
    ] == "Its encoder cannot be downloaded."
    assert answer["by_key"]["imatch"]["figures"]["Ali"]["value"] == pytest.approx(2 / 3)


def note_turn(run):
    return Prediction.objects.count()


def test_a_long_scoring_lets_others_go_first_and_goes_on_where_it_was(project, manager, address, models, monkeypatch):
    monkeypatch.setattr("annotate.systems.scoring.TURN", 0)
    monkeypatch.setattr("annotate.systems.scoring.BATCH", 2)
    add_gold(project, 5)
    manager.post(f"{address}/scores/", {"systems": ["default"]})
    assert manager.post(f"{address}/scores/", {}).status_code == 409
    assert manager.delete(f"{address}/scores/?system=default").status_code == 400
    other = enqueue(note_turn, title="Other", queue="training")
    work("training")
    other.refresh_from_db()
    assert (other.result, len(models.asked), bool(Scoring.objects.get().scored)) == (2, 5, True)


def test_it_refuses_strange_systems_and_a_project_without_gold(project, manager, address):
    assert "no gold" in manager.post(f"{address}/scores/", {}).json()["detail"]
    add_gold(project, 1)
    assert "no system “other”" in manager.post(f"{address}/scores/", {"systems": ["other"]}).json()["detail"]
    assert "no system “other”" in manager.get(f"{address}/comparison/?first=other").json()["detail"]
    assert "no batch 9" in manager.get(f"{address}/comparison/?batch=9").json()["detail"]


def test_results_can_be_forgotten_and_go_with_their_project(project, manager, address, score, compare):
    theirs = add_system(project, "Theirs", pairs_of(add_gold(project, 2)), RIGHT)
    score("default", "pointer", theirs)
    for key in ("default", theirs):
        assert manager.delete(f"{address}/scores/?system={key}").status_code == 204
    assert (list(compare()["by_key"]), Prediction.objects.count(), Suggestion.objects.count()) == (["pointer"], 2, 2)
    delete_project(project=project)
    assert not Scoring.objects.exists()
