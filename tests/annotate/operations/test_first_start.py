import pytest
from django.contrib.auth.models import User

from annotate.graph.store import current_store
from annotate.jobs.runs import work
from annotate.operations.first_start import set_up
from annotate.projects.models import Project
from annotate.projects.projects import create_project
from tests.knowledge.samples import wordnet_folder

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


def test_the_samples_glossary_decides_a_link_of_its_first_pair():
    set_up()
    work("suggestions")
    links = Project.objects.get().pairs.get(position=1).suggestions.get().links
    decided = [
        (link["type"], each["text"]) for link in links for each in link["evidence"] if each["effect"] == "decided"
    ]
    assert decided == [("SPE1", "lawn is part of garden")]


def test_wordnet_is_imported_where_it_is_installed(settings, tmp_path):
    settings.LIGATURE_HOME, settings.WORDNET_FOLDER = tmp_path, wordnet_folder(tmp_path / "dict")
    set_up()
    work("imports")
    with current_store() as store:
        assert list(store.counts()) == ["wordnet"]
