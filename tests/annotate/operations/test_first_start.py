import pytest
from django.contrib.auth.models import User

from annotate.operations.first_start import set_up
from annotate.projects.models import Project
from annotate.projects.projects import create_project

pytestmark = pytest.mark.django_db


def test_the_first_start_makes_an_administrator_and_a_sample_that_awaits_suggestions():
    password = set_up()
    assert User.objects.get(is_superuser=True).check_password(password)
    sample = Project.objects.get()
    assert (sample.pairs.count(), sample.blind_percent) == (12, 0)
    assert sample.jobs.unfinished().get().queue == "suggestions"


def test_a_deleted_sample_stays_deleted_and_the_password_stays():
    password = set_up()
    Project.objects.get().delete()
    assert set_up() is None
    assert not Project.objects.exists()
    assert User.objects.get().check_password(password)


def test_a_project_that_has_the_samples_name_is_left_alone():
    create_project(name="Sample")
    assert set_up()
    assert Project.objects.get().size == 0
