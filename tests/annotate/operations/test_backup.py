import json
import stat
import threading
from io import StringIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Permission, User
from django.core import serializers
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from annotate.graph.store import current_store
from annotate.operations import tables
from annotate.projects.models import Pair, Project
from annotate.projects.projects import create_project
from benchmarks.seeding import seed_project
from tests.stack.graph import write_conceptnet

pytestmark = pytest.mark.django_db(transaction=True)

MODEL = "models/1/default-v1.zip"


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def everything():
    return {model: serializers.serialize("python", model._base_manager.order_by("pk")) for model in tables.tables()}


@pytest.fixture
def move_to(settings, tmp_path):
    """Makes this a new installation."""

    def move(name):
        call_command("flush", interactive=False)
        settings.LIGATURE_HOME = tmp_path / name
        settings.MEDIA_ROOT = tmp_path / name / "files"
        settings.LIGATURE_HOME.mkdir()

    return move


@pytest.fixture
def backup(move_to, tmp_path):
    move_to("old")
    project = seed_project(pairs=30)
    project.pairs.filter(position=1).update(metadata={"note": 'naïve 🙂 "\n\\', "big": 2**70, "none": None})
    User.objects.get(username="manager").user_permissions.add(Permission.objects.get(codename="add_project"))
    default_storage.save(MODEL, ContentFile(b"weights"))
    run("import_knowledge", write_conceptnet(tmp_path))
    run("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewritten(backup, change):
    with ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(backup, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_restored_installation_has_every_row_file_and_edge(backup, move_to):
    rows, edges = everything(), current_store().counts()
    move_to("new")
    assert "Projects: 1. People: 7." in run("restore", backup)
    assert everything() == rows
    assert default_storage.open(MODEL).read() == b"weights"
    assert current_store().counts() == edges != {}
    assert User.objects.get(username="manager").has_perm("projects.add_project")
    assert create_project(name="Next").pk > rows[Project][0]["pk"]


def test_a_backup_is_private_and_replaces_no_file(backup):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    before = backup.read_bytes()
    with pytest.raises(CommandError, match="exists"):
        run("backup", backup)
    assert backup.read_bytes() == before


def test_restore_refuses_an_installation_that_has_data(backup):
    create_project(name="Newer")
    rows = everything()
    with pytest.raises(CommandError, match="never overwrites"):
        run("restore", backup)
    assert everything() == rows


def test_work_during_a_backup_is_neither_held_up_nor_half_in_it(backup, move_to, monkeypatch, tmp_path):
    write_rows = tables.write_rows

    def work():
        seed_project(name="Meanwhile", pairs=2)
        connection.close()

    def write_rows_then_work(model, file):
        count = write_rows(model, file)
        if model is Project:
            thread = threading.Thread(target=work)
            thread.start()
            thread.join()
        return count

    monkeypatch.setattr(tables, "write_rows", write_rows_then_work)
    run("backup", tmp_path / "busy.zip")
    assert Pair.objects.count() == 32
    move_to("new")
    run("restore", tmp_path / "busy.zip")
    assert (Project.objects.count(), Pair.objects.count()) == (1, 30)


def lose_a_row(members):
    members["tables/review.Gold.jsonl"] = members["tables/review.Gold.jsonl"].partition(b"\n")[2]


def lose_the_projects(members):
    manifest = json.loads(members["manifest.json"])
    manifest["tables"]["projects.Project"]["rows"] = 0
    members.update({"manifest.json": json.dumps(manifest), "tables/projects.Project.jsonl": b""})


def come_from_the_future(members):
    manifest = json.loads(members["manifest.json"])
    manifest["migrations"].append("review.9999_later")
    members["manifest.json"] = json.dumps(manifest)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lose_a_row, "review.Gold should have"),
        (lose_the_projects, "refused a row"),
        (come_from_the_future, "later version"),
        (lambda members: members.pop("manifest.json"), "not a Ligature backup"),
        (lambda members: members.update({"files/../outside": b""}), "damaged"),
        (lambda members: members.update({"knowledge.sqlite3": b"not a database" * 99}), "damaged"),
    ],
)
def test_a_damaged_backup_restores_nothing(backup, move_to, change, message):
    rewritten(backup, change)
    move_to("new")
    rows = everything()
    with pytest.raises(CommandError, match=message):
        run("restore", backup)
    assert everything() == rows
    assert not default_storage.exists(MODEL)


def test_restore_keeps_a_file_that_is_in_its_way(backup, move_to):
    move_to("new")
    default_storage.save(MODEL, ContentFile(b"other weights"))
    with pytest.raises(CommandError, match="already stored"):
        run("restore", backup)
    assert default_storage.open(MODEL).read() == b"other weights"
    assert not Project.objects.exists()
