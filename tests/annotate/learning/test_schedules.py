import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from django_celery_beat.models import CrontabSchedule, PeriodicTask
from kombu.exceptions import OperationalError as BrokerDown

from aligner.errors import ModelError
from annotate.jobs import pulse
from annotate.jobs.runs import work
from annotate.learning import schedules
from annotate.learning.models import Retraining, Schedule
from annotate.learning.runs import request_retraining
from annotate.projects.projects import create_project
from annotate.workspace.projects import delete_project
from ligature.celery import app
from tests.annotate.learning.stand_in import add_gold
from tests.annotate.team import Person, configure

LIST = "/admin/learning/schedule/"
FORM = {"name": "Mine", "min_new_gold": 3, "enabled": "on", "cron": "0 3 * * *", "zone": "UTC", "period": "hours"}


@pytest.fixture(autouse=True)
def no_schedule_yet(db):
    Schedule.objects.all().delete()


def save(person, address="add/", **fields):
    return person.post(LIST + address, {**FORM, **fields}, format="multipart")


def a_night_passes():
    Schedule.objects.update(date_changed=timezone.now() - timedelta(days=1, minutes=2), last_run_at=None)


def shown(person, column):
    return re.sub("<[^>]+>", "", re.search(f'field-{column}">(.*?)</td>', person.get(LIST).text)[1])


def test_a_schedule_for_every_project_takes_those_with_enough_new_gold_and_no_run_under_way(project, administrator):
    short, busy, archived = (create_project(name=name) for name in ("Short", "Busy", "Archived"))
    for each, count in ((project, 3), (short, 2), (busy, 3), (archived, 3)):
        add_gold(each, count)
    configure(archived, archived=True)
    request_retraining(project=busy)
    save(administrator)
    schedules.run_due()
    assert shown(administrator, "last_run") == "Never"
    a_night_passes()
    schedules.run_due()
    assert [run.project for run in Retraining.objects.filter(scheduled=True)] == [project]
    assert "is already under way. Started a run for Parks." in shown(administrator, "last_run")


def test_a_schedule_follows_its_project_through_a_renaming_and_goes_with_it(project, administrator):
    add_gold(project, 3), add_gold(create_project(name="Other"), 3)
    save(administrator, project=project.pk)
    administrator.patch(f"/api/projects/{project.pk}/", {"name": "Gardens"})
    a_night_passes()
    schedules.run_due()
    assert (Retraining.objects.get().project, shown(administrator, "projects")) == (project, "Gardens")
    delete_project(project=project)
    assert not PeriodicTask.objects.exists()


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"min_new_gold": "fifty"}, "Enter a whole number"),
        ({"project": 0}, "Select a valid choice"),
        ({"cron": "at night"}, "Give five values"),
        ({"cron": "0 25 * * *"}, "Invalid end range: 25"),
        ({"cron": "0 3 * * someday"}, "make no sense"),
        ({"cron": "*/0 3 * * *"}, "make no sense"),
        ({"cron": "0 3 30 2 *"}, "never come"),
        ({"every": 2}, "Fill in either"),
        ({"cron": ""}, "Fill in either"),
        ({"expires_0": "2020-01-01", "expires_1": "00:00"}, "end before its next run"),
    ],
)
def test_the_form_refuses_a_schedule_that_could_never_run(administrator, fields, fault):
    assert fault in save(administrator, **fields).text
    assert not Schedule.objects.exists()


def test_the_admin_shows_the_next_run_and_why_the_last_started_nothing(project, administrator):
    add_gold(project, 2)
    save(administrator, project=project.pk, cron="30 12 * * *", zone="Asia/Tokyo")
    a_night_passes()
    assert "no scheduler is running" in shown(administrator, "failures")
    schedules.run_due()
    assert "Parks had 2 new gold pairs, and it takes 3." in shown(administrator, "last_run")
    assert (shown(administrator, "next_run")[11:], shown(administrator, "failures")) == ("03:30 UTC", "None")
    configure(project, archived=True)
    assert "Parks is archived" in shown(administrator, "failures")


def test_the_admin_shows_why_a_scheduled_run_failed(project, administrator, trainer):
    def fail():
        raise ModelError("It diverged.")

    add_gold(project, 5)
    save(administrator)
    a_night_passes()
    schedules.run_due()
    assert "No worker is running" in shown(administrator, "failures")
    trainer.midway = fail
    work("training")
    assert shown(administrator, "failures").endswith("of Parks: It diverged.")


def test_a_run_that_is_due_while_the_broker_is_down_starts_when_it_is_back(
    project, administrator, monkeypatch, django_capture_on_commit_callbacks
):
    def refuse(*args, **kwargs):
        raise BrokerDown("Connection refused")

    add_gold(project, 3)
    save(administrator)
    a_night_passes()
    monkeypatch.setattr(app, "send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        schedules.run_due()
    assert Retraining.objects.get().job.state == "queued"
    woken = []
    monkeypatch.setattr(app, "send_task", lambda *args, queue, **kwargs: woken.append(queue))
    pulse.beat("worker", ["training"])
    assert woken == ["training"]


def test_a_turn_that_the_database_breaks_off_is_still_owed_and_is_taken_once(project, administrator, monkeypatch):
    def break_off(**kwargs):
        raise OperationalError("The connection is closed")

    add_gold(project, 3)
    save(administrator)
    a_night_passes()
    with monkeypatch.context() as outage, pytest.raises(OperationalError):
        outage.setattr(schedules, "request_retraining", break_off)
        schedules.run_due()
    seen_by_another_scheduler = Schedule.objects.get()
    schedules.run_due()
    Retraining.objects.get().job.delete()
    schedules._take_turn(seen_by_another_scheduler)
    schedules.run_due()
    assert (Schedule.objects.get().total_run_count, Retraining.objects.count()) == (1, 0)


def test_a_crash_is_shown_and_holds_up_no_other_schedule(project, administrator, monkeypatch):
    monkeypatch.setattr(schedules, "count_gold", lambda project: 1 / 0)
    save(administrator), save(administrator, name="Second")
    a_night_passes()
    schedules.run_due()
    assert [each.failure for each in Schedule.objects.all()] == ["ZeroDivisionError: division by zero"] * 2


def test_editing_keeps_the_last_run_and_owes_none_for_the_new_time(project, administrator):
    save(administrator)
    yesterday = timezone.now() - timedelta(days=1)
    Schedule.objects.update(last_run_at=yesterday)
    address = f"{Schedule.objects.get().pk}/change/"
    save(administrator, address, enabled="")
    save(administrator, address, cron="", every=2)
    schedule = Schedule.objects.get()
    assert schedule.last_run_at == yesterday
    assert schedules.next_run(schedule) == schedule.date_changed + timedelta(hours=2)
    assert 'name="every" value="2"' in administrator.get(LIST + address).text


def test_the_hour_that_comes_twice_in_autumn_owes_no_turn_in_the_past():
    since = datetime(2026, 10, 25, 1, 20, tzinfo=UTC)  # The second 02:20 in Berlin.
    crontab = CrontabSchedule.objects.create(minute="*/15", timezone="Europe/Berlin")
    crontab.refresh_from_db()
    assert since < schedules.next_run(Schedule(crontab=crontab, date_changed=since)) <= since + timedelta(hours=1)


def test_staff_schedule_only_the_projects_that_they_manage(project, administrator):
    other = create_project(name="Other")
    save(administrator, name="Everything")
    staff = Person("staff", project, "manager", is_staff=True)
    assert [save(staff, project=each).status_code for each in ("", other.pk, project.pk)] == [200, 200, 302]
    assert "Everything" not in staff.get(LIST).text
    assert "Other" not in staff.get(LIST + "add/").text
    staff.post(f"{LIST}{Schedule.objects.get(project=project).pk}/delete/", {"post": "yes"}, format="multipart")
    assert PeriodicTask.objects.get().name == "Everything"
