import pytest

from annotate.projects.models import Project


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
