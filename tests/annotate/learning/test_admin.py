from aligner.errors import ModelError
from annotate.jobs.runs import work
from annotate.learning.models import Retraining
from annotate.learning.runs import request_retraining
from annotate.projects.projects import create_project
from tests.annotate.learning.stand_in import add_gold
from tests.annotate.team import Person


def run_page(run):
    return f"/admin/learning/retraining/{run.pk}/change/"


def test_the_action_starts_what_it_can_and_says_why_not_for_the_rest(project, administrator):
    add_gold(project, 5)
    chosen = {"action": "retrain_selected", "_selected_action": [project.pk, create_project(name="Empty").pk]}
    page = administrator.post("/admin/projects/project/", chosen, format="multipart", follow=True).text
    assert "Parks: the run is queued." in page
    assert "Empty has no gold to train on yet." in page
    assert Retraining.objects.get().project == project


def test_a_running_runs_page_shows_progress_loss_and_log_and_can_cancel_it(project, administrator, trainer):
    def look_and_cancel():
        seen.append(administrator.get(run_page(run)).text)
        administrator.post(f"/admin/learning/retraining/{run.pk}/cancel/")

    add_gold(project, 5)
    administrator.post(f"/admin/projects/project/{project.pk}/retrain/")
    run, seen, trainer.midway = Retraining.objects.get(), [], look_and_cancel
    work("training")
    for part in ("data-live", "Training the aligner: 1 of 2", 'aria-label="Loss"', "Training on 4 pairs"):
        assert part in seen[0]
    page = administrator.get(run_page(run)).text
    assert "Cancelled by administrator.\n</pre>" in page
    assert "data-live" not in page


def test_a_failed_runs_page_shows_the_cause(project, administrator, trainer, retrain):
    def fail():
        raise ModelError("The <encoder> has changed.")

    add_gold(project, 5)
    trainer.midway = fail
    assert 'role="alert">The &lt;encoder&gt; has changed.' in administrator.get(run_page(retrain())).text


def test_every_list_and_page_opens(project, administrator, trainer, retrain):
    add_gold(project, 150)
    run = retrain()
    for kind, row in (
        ("projects/project", project),
        ("learning/retraining", run),
        ("suggestions/version", run.version),
    ):
        assert "default-v1" in administrator.get(f"/admin/{kind}/").text
        assert "default-v1" in administrator.get(f"/admin/{kind}/{row.pk}/change/").text


def test_staff_see_and_retrain_only_the_projects_that_they_manage(project):
    add_gold(project, 5)
    run = request_retraining(project=project)
    staff = Person("staff", project, "annotator", is_staff=True)
    assert "Parks" not in staff.get("/admin/projects/project/").text
    assert staff.get(run_page(run)).status_code == 302
    assert staff.post(f"/admin/projects/project/{project.pk}/retrain/").status_code == 403
    assert staff.post(f"/admin/learning/retraining/{run.pk}/cancel/").status_code == 403
    project.memberships.update(role="manager")
    assert "Parks" in staff.get("/admin/projects/project/").text
