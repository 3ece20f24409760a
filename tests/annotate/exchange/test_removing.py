import pytest
from django.core.management import CommandError

from annotate.exchange import batches
from annotate.jobs.runs import work
from annotate.projects.models import Pair
from annotate.review.models import Revision
from annotate.review.pairs import fix_text
from tests.annotate.team import add_pairs


@pytest.fixture
def url(project, pairs):
    add_pairs(project, 2)
    return f"/api/projects/{project.pk}/batches/1/"


def left(project):
    project.refresh_from_db()
    keys = [pair.key for pair in project.pairs.order_by("position")]
    assert project.size == len(keys)
    return keys


def test_the_manager_is_told_what_would_go_and_worked_pairs_stay(project, url, manager, annotator, teammate):
    annotator.submit()
    only_opened = teammate.next()
    told = manager.get(url + "removal/").json()
    assert (told["pairs"], told["worked_on"], told["people"], told["gold"]) == (3, 1, ["annotator"], 1)
    assert manager.delete(url).json()["message"] == "Removed 2 pairs. Kept 1 that people have worked on."
    assert (left(project), manager.get(url).json()["states"]["gold"]) == (["1", "4", "5"], 1)
    assert (teammate.save(only_opened, []).status_code, teammate.next()["pair"]["key"]) == (404, "4")


def test_work_goes_only_when_asked_and_only_as_much_as_was_told(project, url, manager, annotator):
    annotator.submit()
    annotator.submit()
    assert manager.delete(url + "?with_work=true&told=1").status_code == 409
    assert manager.delete(url + "?with_work=true&told=2").status_code == 200
    assert (left(project), Revision.objects.count(), manager.get(url).status_code) == (["4", "5"], 0, 404)


def test_a_corrected_text_is_work_and_goes_with_its_earlier_version(project, url, pairs, command):
    fix_text(pair=pairs[1], text1="Fixed", text2="Mended")
    assert "Kept 1" in command("remove_batch", "Parks", 1)
    command("remove_batch", "Parks", 1, "--with-work")
    assert (left(project), Pair.objects.count()) == (["4", "5"], 2)


def test_a_worker_removes_a_large_batch_and_imports_wait_for_it(project, url, manager, send, monkeypatch):
    monkeypatch.setattr(batches, "QUICK_PAIRS", 2)
    monkeypatch.setattr(batches, "SLICE", 2)
    assert (manager.delete(url).status_code, manager.delete(url).status_code) == (202, 409)
    assert send("import", {"a.csv": "s1,s2\na,b\n"}).status_code == 409
    work("imports")
    assert left(project) == ["4", "5"]


def test_a_batch_goes_by_number_name_or_file_and_its_number_is_not_used_again(project, command, table, manager):
    command("import_pairs", "Parks", table(1))
    command("import_pairs", "Parks", table(2, "dog"), "--name", "Pilot")
    with pytest.raises(CommandError, match=r"no batch “cow”.*Batch 1 \(cat.csv\); Batch 2 \(Pilot\)"):
        command("remove_batch", "Parks", "cow")
    assert command("remove_batch", "Parks", "Pilot") == "Removed 2 pairs. Parks now has 1.\n"
    assert command("remove_batch", "Parks", "cat") == "Removed 1 pair. Parks now has 0.\n"
    assert "This is batch 3." in command("import_pairs", "Parks", table(1))
    assert manager.patch(f"/api/projects/{project.pk}/batches/3/", {"name": "Main"}).json()["name"] == "Main"
    assert [each["files"] for each in manager.get(f"/api/projects/{project.pk}/batches/").json()["results"]] == [
        ["cat.csv"]
    ]
