from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from aligner.errors import ModelError, PairTooLong
from annotate.jobs.jobs import cancel
from annotate.jobs.models import Job
from annotate.jobs.pulse import recover
from annotate.jobs.runs import run_now, work
from annotate.learning.runs import request_retraining
from annotate.learning.versions import add_model
from annotate.suggestions import archives
from annotate.suggestions.live import live_model
from annotate.suggestions.models import newest_suggestion
from tests.annotate.learning.stand_in import RIGHT, WORSE, add_gold, write_model
from tests.annotate.team import add_pairs, configure


class Killed(BaseException):
    """Nothing handles it, as nothing handles SIGKILL."""


def stored_files(project):
    return default_storage.listdir(f"models/{project.pk}/retrained")[1]


def give_up_on_the_worker():
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=5))
    recover("training")


@pytest.mark.parametrize("method", ["default", "pointer", "imatch"])
def test_a_better_model_goes_live(project, trainer, retrain, method):
    configure(project, aligner=method)
    add_gold(project, 150)
    run = retrain()
    assert (run.job.state, run.job.result) == ("done", {"version": run.version.pk, "promoted": True})
    assert live_model(project).name == f"{method}-v1"
    assert (trainer.calls[0]["method"], run.version.training_pairs) == (method, 120)
    assert run.losses == [{"stage": "Training the aligner", "points": [[0.5, 0.9], [1.0, 0.4]]}]


def test_a_worse_model_is_kept_and_does_not(project, trainer, retrain):
    add_gold(project, 150)
    trainer.learns = WORSE
    assert retrain().job.message.startswith("default-v1 was not promoted. Type+Score is not better: -0.")
    assert live_model(project).name == "default"


def test_from_thirty_pairs_it_decides_by_models_that_never_saw_the_pair_they_answer(project, trainer, retrain):
    add_gold(project, 30)
    verdict = retrain().version.verdict
    assert (verdict.held_out, verdict.deciding, verdict.promoted) == (6, 30, True)
    whole, first, second = ({pair.id for pair in call["pairs"]} for call in trainer.calls)
    assert (len(whole), first | second, first & second) == (24, whole, set())
    assert [pair.id for pair in trainer.asked[:24]] == [*sorted(second, key=int), *sorted(first, key=int)]


@pytest.mark.parametrize(("gold", "needed"), [(1, "it needs 29 more"), (29, "it needs 1 more")])
def test_with_little_gold_it_says_how_much_more_is_needed(project, trainer, retrain, gold, needed):
    add_gold(project, gold)
    assert needed in retrain().job.message
    assert live_model(project).name == "default"


def test_after_a_promotion_only_unopened_pairs_get_new_suggestions(project, annotator, trainer, retrain):
    opened, untouched = add_pairs(project, 2)
    task = annotator.next()
    add_gold(project, 150)
    retrain()
    work("suggestions")
    assert annotator.read(task)["suggestion"] == task["suggestion"]
    assert [newest_suggestion(pair).model for pair in (opened, untouched)] == ["default", "default-v1"]


def test_each_run_starts_from_the_base_and_is_judged_against_the_live_version(project, trainer, retrain):
    add_gold(project, 150)
    retrain()
    second = retrain().version
    assert trainer.calls[1]["start_from"] == trainer.calls[0]["start_from"]
    assert (second.verdict.against, second.verdict.promoted) == ("default-v1", False)


def test_a_model_put_live_during_the_gate_is_the_one_to_beat(project, trainer, retrain, tmp_path, monkeypatch):
    add_gold(project, 150)
    store = archives.store

    def store_and_be_overtaken(version, folder):
        store(version, folder)
        monkeypatch.setattr(archives, "store", store)
        add_model(project=project, folder=write_model(tmp_path / "as good", "default", RIGHT))

    monkeypatch.setattr(archives, "store", store_and_be_overtaken)
    version = retrain().version
    assert (version.name, version.verdict.against, version.verdict.promoted) == ("default-v2", "default-v1", False)
    assert len(stored_files(project)) == 1


def test_a_change_of_aligner_during_the_run_is_not_undone(project, trainer, retrain):
    add_gold(project, 150)
    trainer.midway = lambda: configure(project, aligner="imatch")
    assert "aligner was changed" in retrain().job.message
    project.refresh_from_db()
    assert live_model(project).name == "imatch"


def test_a_cancelled_run_stops_and_leaves_no_version(project, trainer, retrain):
    add_gold(project, 150)
    trainer.midway = lambda: cancel(job=Job.objects.get())
    assert retrain().job.state == "cancelled"
    assert not project.versions.exists()
    assert not trainer.asked


def test_a_failure_shows_its_cause_and_the_next_run_may_start(project, trainer, retrain):
    def diverge():
        raise ModelError("It diverged.")

    add_gold(project, 5)
    trainer.midway = diverge
    job = retrain().job
    assert (job.state, job.error) == ("failed", "It diverged.")
    trainer.midway = lambda: None
    assert retrain().version.name == "default-v1"


def test_a_pair_that_is_too_long_for_the_model_is_left_out_and_named(project, trainer, retrain):
    def refuse():
        if "2" in {pair.id for pair in trainer.calls[-1]["pairs"]}:
            raise PairTooLong("2", "it has 900 pieces")

    add_gold(project, 4)
    trainer.midway = refuse
    run = retrain()
    assert run.version.training_pairs == 3
    assert "Pair 2 is too long: it has 900 pieces. It is left out." in run.job.log


def test_a_worker_killed_after_storing_the_file_leaves_nothing_and_another_takes_over(project, trainer, monkeypatch):
    add_gold(project, 150)
    store = archives.store

    def store_and_die(version, folder):
        store(version, folder)
        raise Killed

    request_retraining(project=project)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(archives, "store", store_and_die)
        work("training")
    assert (project.versions.count(), len(stored_files(project)), live_model(project).name) == (0, 1, "default")
    give_up_on_the_worker()
    work("training")
    assert (project.versions.count(), len(stored_files(project)), live_model(project).name) == (1, 1, "default-v1")


def test_a_worker_wrongly_given_up_for_dead_doubles_nothing(project, trainer, retrain, monkeypatch):
    add_gold(project, 150)
    store = archives.store

    def stall_while_another_worker_does_it_all(version, folder):
        monkeypatch.setattr(archives, "store", store)
        give_up_on_the_worker()
        work("training")
        store(version, folder)

    monkeypatch.setattr(archives, "store", stall_while_another_worker_does_it_all)
    run = retrain()
    assert (len(trainer.calls), run.job.state) == (2, "done")
    assert (project.versions.count(), len(stored_files(project)), run.version.promotions.count()) == (1, 1, 1)


def test_a_repeated_message_trains_once(project, trainer):
    add_gold(project, 5)
    request_retraining(project=project)
    as_another_worker_read_it = Job.objects.get()
    trainer.midway = lambda: (work("training"), run_now(as_another_worker_read_it))
    work("training")
    work("training")
    assert (len(trainer.calls), project.versions.count()) == (1, 1)
