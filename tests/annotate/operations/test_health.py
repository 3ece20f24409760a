import socket

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from annotate.jobs.models import Queue
from annotate.jobs.pulse import beat

pytestmark = pytest.mark.django_db


def test_anyone_can_see_which_workers_are_missing(client):
    beat("1@elsewhere", [Queue.IMPORTS])
    response = client.get("/health/")
    assert (response.status_code, response.json()["status"]) == (200, "degraded")
    assert response.json()["workers"] == {"imports": True, "suggestions": False, "training": False}
    beat("1@elsewhere", Queue.values)
    assert client.get("/health/").json()["status"] == "ok"


def test_without_its_database_the_server_is_down_and_says_no_more(client):
    def fail(*arguments):
        raise OperationalError("password for db.internal refused")

    with connection.execute_wrapper(fail):
        response = client.get("/health/")
    assert (response.status_code, response.json()) == (503, {"status": "down", "database": False})


def test_the_command_asks_for_a_worker_on_its_own_host():
    beat("1@elsewhere", [Queue.TRAINING])
    with pytest.raises(CommandError, match="No worker on this host"):
        call_command("health", "training")
    beat(f"1@{socket.gethostname()}", [Queue.TRAINING])
    call_command("health", "training")
