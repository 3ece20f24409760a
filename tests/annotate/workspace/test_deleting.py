import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotate.jobs.runs import work
from annotate.projects.models import Pair, Project
from annotate.projects.projects import create_project
from annotate.review.models import Revision
from annotate.workspace import projects
from tests.annotate.team import add_pairs


def test_a_project_is_deleted_only_on_request_and_alone(project, pairs, annotator):
    annotator.submit()
    add_pairs(create_project(name="Other"), 2)
    with pytest.raises(CommandError, match="3 pairs and 1 annotation,"):
        call_command("delete_project", "Parks")
    assert Revision.objects.count() == 1
    call_command("delete_project", "Parks", "--yes")
    assert (Project.objects.get().name, Pair.objects.count(), Revision.objects.count()) == ("Other", 2, 0)


@pytest.mark.parametrize("quick", [0, 10])
def test_a_manager_deletes_a_project_by_giving_its_name(project, pairs, manager, annotator, monkeypatch, quick):
    monkeypatch.setattr(projects, "_QUICK_PAIRS", quick)
    annotator.submit()
    url = f"/api/projects/{project.pk}/"
    assert (manager.delete(url + "?name=Park").status_code, Revision.objects.count()) == (400, 1)
    assert (manager.delete(url + "?name=Parks").status_code, annotator.get(url).status_code) == (204, 404)
    work("imports")
    assert (Project.objects.count(), Pair.objects.count()) == (0, 0)


def test_an_archived_project_keeps_its_work_takes_no_imports_and_can_be_restored(project, pairs, manager, annotator):
    annotator.submit()
    manager.post(f"/projects/{project.pk}/archive/")
    assert ("Archived (1)" in manager.get("/").text, len(manager.exported())) == (True, 1)
    files = {"files": [SimpleUploadedFile("a.csv", b"s1,s2\na,b\n")]}
    assert "is archived" in manager.post(f"/api/projects/{project.pk}/import/", files, format="multipart").text
    assert manager.patch(f"/api/projects/{project.pk}/", {"archived": False}).json()["archived"] is False
