import pytest

from annotate.projects.models import Project
from tests.annotate.forms import Browser
from tests.annotate.team import configure


def test_whoever_creates_a_project_manages_it_and_a_tenth_is_blind(administrator):
    created = administrator.post("/api/projects/", {"name": "Käse (2)"}).json()
    assert (created["role"], created["blind_percent"]) == ("manager", 10)


@pytest.mark.parametrize("name", ["../up", "a/b", ".hidden", "line\nbreak", "<b>", "Parks", ""])
def test_a_name_is_unique_and_safe_as_a_file_name(administrator, name):
    assert administrator.post("/api/projects/", {"name": name}).status_code == 400
    assert Project.objects.count() == 1


def test_choosing_another_aligner_asks_for_new_suggestions(project, pairs, manager):
    manager.patch(f"/api/projects/{project.pk}/", {"lease_minutes": 5})
    assert not project.jobs.exists()
    manager.patch(f"/api/projects/{project.pk}/", {"aligner": "imatch"})
    assert project.jobs.get().title == "Suggest links"


def test_a_page_that_was_open_meanwhile_saves_only_what_was_changed_on_it(project, manager):
    configure(project, guidelines="Link verbs.\nThen nouns.")
    save = Browser(manager.user).form(f"/projects/{project.pk}/settings/", lease_minutes=5)
    configure(project, guidelines="Newer.", aligner="imatch", wholly_blind=True)
    assert save().status_code == 302
    project.refresh_from_db()
    assert (project.lease_minutes, project.guidelines, project.aligner, project.wholly_blind) == (
        5,
        "Newer.",
        "imatch",
        True,
    )


def test_a_clash_is_shown_and_can_then_be_overruled(project, manager):
    configure(project, guidelines="Link verbs.\r\nThen nouns.")
    browser, path = Browser(manager.user), f"/projects/{project.pk}/settings/"
    assert browser.form(path, guidelines="One.\nTwo.")().status_code == 302
    save = browser.form(path, guidelines="Mine.", lease_minutes=5)
    configure(project, guidelines="Theirs <b>.", aligner="imatch")
    clash = save()
    project.refresh_from_db()
    assert ("to: “Theirs &lt;b&gt;.”" in clash.text, project.guidelines, project.lease_minutes) == (
        True,
        "Theirs <b>.",
        60,
    )
    browser.form(clash)()
    project.refresh_from_db()
    assert (project.guidelines, project.lease_minutes, project.aligner) == ("Mine.", 5, "imatch")


def test_an_old_people_page_does_not_give_a_role_back(project, manager, adjudicator):
    path = f"/projects/{project.pk}/people/{adjudicator.user.pk}/"
    save = Browser(manager.user).form(f"/projects/{project.pk}/people/", path, role="adjudicator", practice_pairs=3)
    manager.patch(f"/api{path}", {"role": "annotator"})
    save()
    assert adjudicator.user.memberships.values_list("role", "practice_pairs").get() == ("annotator", 3)
