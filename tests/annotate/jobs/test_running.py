from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.errors import Conflict
from annotate.jobs import pulse
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import SILENCE, Job, Urgency
from annotate.jobs.runs import Run, Stopped, run_now, work
from annotate.projects.models import Project
from tests.annotate.jobs import handlers

pytestmark = pytest.mark.django_db


def ask(handler, **options):
    return enqueue(handler, title="Count", queue="imports", **options)


def after_work(job):
    work("imports")
    job.refresh_from_db()
    return job


def abandon(job):
    Job.objects.filter(pk=job.pk).update(state="running", claim=job.claim + 1, heartbeat=timezone.now() - 2 * SILENCE)
    job.refresh_from_db()


def test_a_job_ends_with_its_progress_and_result():
    job = after_work(ask(handlers.count))
    assert (job.state, job.done, job.total, job.result["counted"]) == ("done", 3, 3, 3)


def test_two_workers_that_see_one_job_run_it_once():
    job = ask(handlers.count)
    seen_by_second = Job.objects.get(pk=job.pk)
    run_now(job)
    run_now(seen_by_second)
    assert Job.objects.values_list("claim", "result__claim").get() == (1, 1)


def test_one_unfinished_job_has_a_key():
    first = ask(handlers.count, key="one")
    with pytest.raises(Conflict):
        ask(handlers.count, key="one")
    after_work(first)
    assert ask(handlers.count, key="one").state == "queued"


def test_someone_who_is_waiting_goes_first():
    earlier, interactive = ask(handlers.count), ask(handlers.count, urgency=Urgency.ASKED_FOR)
    assert after_work(interactive).finished < after_work(earlier).finished


@pytest.mark.parametrize(
    ("handler", "cause"),
    [(handlers.refuse, "There is nothing to count."), (handlers.crash, "ZeroDivisionError: by zero")],
)
def test_a_failure_keeps_its_cause(handler, cause):
    job = after_work(ask(handler))
    assert (job.state, job.problem) == ("failed", cause)


def test_a_job_waits_while_the_graph_is_down_and_says_so():
    pulse.beat("worker", ["imports"])
    job = after_work(ask(handlers.need_the_graph))
    assert (job.state, job.not_before > timezone.now()) == ("queued", True)
    assert "Neo4j does not answer" in job.problem


def test_a_cancelled_job_writes_nothing_more():
    assert after_work(ask(handlers.write_after_being_cancelled)).state == "cancelled"
    assert not Project.objects.exists()


def test_a_dead_workers_job_is_taken_up_and_its_late_writes_change_nothing():
    job = ask(handlers.count)
    abandon(job)
    zombie = Run(Job.objects.get(pk=job.pk))
    pulse.recover("imports")
    assert after_work(job).state == "done"
    with pytest.raises(Stopped):
        zombie.finish("late")


def test_a_job_that_keeps_killing_its_worker_fails():
    job = ask(handlers.count)
    for _ in range(pulse.MAX_DEATHS):
        abandon(job)
        pulse.recover("imports")
    job.refresh_from_db()
    assert (job.state, "stopped 3 times" in job.problem) == ("failed", True)


def test_the_log_says_where_each_worker_died():
    job = ask(handlers.count)
    Job.objects.update(message="Training", done=7, total=20)
    for _ in range(pulse.MAX_DEATHS):
        abandon(job)
        pulse.recover("imports")
        pulse.recover("imports")
    job.refresh_from_db()
    first, second, third = job.log.splitlines()
    assert f"stopped without warning at about {job.heartbeat:%H:%M:%S} UTC, during “Training”, at 7 of 20." in third
    assert (first.endswith("attempt 2 of 3."), second.endswith("attempt 3 of 3.")) == (True, True)


@pytest.mark.parametrize("address", ["/api/jobs/{}/cancel/", "/jobs/{}/cancel/", "/admin/jobs/job/"])
def test_the_log_and_the_page_say_who_cancelled(project, administrator, address):
    job = ask(handlers.count, project=project)
    abandon(job)
    pulse.recover("imports")
    administrator.post(address.format(job.pk), {"action": "cancel", "_selected_action": job.pk}, format="multipart")
    job.refresh_from_db()
    assert job.log.endswith(" Cancelled by administrator.\n")
    assert (job.state, job.message, job.problem) == ("cancelled", "Cancelled by administrator.", "")


def test_a_long_wait_is_one_line_of_the_log():
    job = ask(handlers.need_the_graph)
    for _ in range(3):
        Job.objects.update(not_before=timezone.now())
        after_work(job)
    assert (job.claim, job.log.count("Neo4j does not answer")) == (3, 1)


def test_the_project_page_says_when_no_worker_is_alive(project, manager):
    ask(handlers.count, project=project)
    assert b"No worker is running" in manager.get(project.get_absolute_url()).content
    pulse.beat("worker", ["imports"])
    assert b"No worker is running" not in manager.get(project.get_absolute_url()).content


def test_old_answers_to_interactive_jobs_are_dropped():
    ask(handlers.count, interactive=True)
    ask(handlers.refuse, interactive=True)
    kept = after_work(ask(handlers.count))
    Job.objects.update(finished=timezone.now() - timedelta(days=2))
    pulse.recover("imports")
    assert list(Job.objects.all()) == [kept]
