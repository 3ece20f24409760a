from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from aligner.errors import ModelError
from annotate.jobs.runs import work
from annotate.learning.models import Retraining
from annotate.learning.runs import count_gold, request_retraining
from annotate.projects.models import Project
from tests.annotate.learning.stand_in import WORSE, add_gold


def test_the_projects_page_has_a_button_that_starts_a_run(project, manager):
    add_gold(project, 5)
    assert f'action="/projects/{project.pk}/retrain/"' in manager.get(project.get_absolute_url()).text
    page = manager.post(f"/projects/{project.pk}/retrain/", follow=True).text
    assert "Started by manager" in page
    assert Retraining.objects.get().job.queue == "training"


def test_the_api_starts_one_run_at_a_time_and_reports_on_it(project, manager, trainer):
    add_gold(project, 150)
    address = f"/api/projects/{project.pk}/retrainings/"
    started = manager.post(address)
    assert (started.status_code, manager.post(address).status_code) == (202, 409)
    assert manager.get(f"/api/retrainings/{started.json()['id']}/").json()["snapshot"]["training"] == []
    work("training")
    run = manager.get(f"/api/retrainings/{started.json()['id']}/").json()
    assert (run["job"]["state"], len(run["snapshot"]["held_out"])) == ("done", 30)
    assert run["version"]["gate"]["scores"]["type_score_gain"]["low"] > 0
    assert [each["version"]["name"] for each in manager.get(address).json()["results"]] == ["default-v1"]
    state = manager.get(f"/api/projects/{project.pk}/model/").json()
    assert (state["live"]["name"], state["gold"], state["new_gold"]) == ("default-v1", 150, 0)


def test_a_project_without_gold_is_refused_at_once(project, pairs, manager):
    response = manager.post(f"/api/projects/{project.pk}/retrainings/")
    assert (response.status_code, response.json()) == (400, {"detail": "Parks has no gold to train on yet."})


def test_gold_is_new_until_a_run_has_ended_well_and_again_once_it_is_corrected(project, adjudicator, trainer, retrain):
    golds = add_gold(project, 5)
    request_retraining(project=project)
    assert count_gold(project) == (5, 5)
    work("training")
    assert count_gold(project) == (5, 0)
    adjudicator.adjudicate(golds[0].pair, WORSE)
    add_gold(project, 2)
    assert count_gold(project) == (7, 3)


def test_gold_of_an_import_that_was_published_after_a_run_is_new(project, adjudicator, trainer, retrain):
    golds = add_gold(project, 8)
    Project.objects.update(size=5, last_position=5)
    adjudicator.adjudicate(golds[0].pair, WORSE)
    retrain()
    Project.objects.update(size=8, last_position=8)
    assert count_gold(project) == (8, 3)


def command(*arguments):
    output = StringIO()
    call_command("retrain", *arguments, stdout=output)
    return output.getvalue()


@pytest.mark.django_db(transaction=True)
class TestTheCommand:
    def test_needs_no_worker(self, project, trainer):
        add_gold(project, 150)
        output = command("Parks")
        assert "Training on 120 pairs" in output
        assert "default-v1 was promoted. Type+Score is better" in output.splitlines()[-1]

    def test_takes_up_a_run_that_waits_for_a_worker(self, project, trainer):
        add_gold(project, 5)
        request_retraining(project=project)
        assert "already has a run under way" in command("Parks")
        assert Retraining.objects.get().job.state == "done"

    @pytest.mark.parametrize(
        ("event", "message", "state"),
        [(ModelError("It diverged."), "It diverged.", "failed"), (KeyboardInterrupt(), "was cancelled", "cancelled")],
    )
    def test_fails_with_the_cause(self, project, trainer, event, message, state):
        def happen():
            raise event

        add_gold(project, 5)
        trainer.midway = happen
        with pytest.raises(CommandError, match=message):
            command("Parks")
        assert Retraining.objects.get().job.state == state
