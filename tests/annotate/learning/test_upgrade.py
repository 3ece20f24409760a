"""The release's own database, with the promotions, schedules and findings that its code could have left."""

import gzip
import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from annotate.database import migrate, scratch_database
from annotate.learning import schedules
from annotate.learning.findings import follow_gold
from annotate.learning.history import history_of
from annotate.learning.models import Schedule
from annotate.projects.models import Project
from annotate.suggestions.live import live_model

RELEASED = Path(__file__).parents[2] / "releases" / "1" / "ligature.sqlite3.gz"
TASK = "django_celery_beat_periodictask"


def copy_row(database, table, source, **changes):
    database.row_factory = sqlite3.Row
    row = {**database.execute(f"SELECT * FROM {table} WHERE id = ?", [source]).fetchone(), "id": None, **changes}
    return database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", [*row.values()]).lastrowid


def leave_more(database):
    second = copy_row(database, "learning_version", 1, number=2, method="default", retraining_id=None)
    undone = {"rolled_back": "2027-01-06 12:00:00", "rolled_back_by_id": 2}
    copy_row(database, "learning_promotion", 1, version_id=second, created="2027-01-06 11:00:00", **undone)
    for name, arguments in {
        "own": {"min_new_gold": "7", "project": "Wildlife"},
        "renamed": {"project": "Birds"},
        "mistyped": {"min_gold": 7},
    }.items():
        copy_row(database, TASK, 1, name=name, kwargs=json.dumps(arguments))
    # The finding was dismissed, and came back after a change to another link. That change hid a second finding.
    database.execute("UPDATE learning_finding SET dismissed = 1")
    database.execute("UPDATE review_gold SET current = 0 WHERE id = 4")
    later = copy_row(database, "review_gold", 4, current=1, created="2027-01-06 10:00:00")
    copy_row(database, "learning_finding", 1, gold_id=later, dismissed=0)
    link = json.loads(database.execute("SELECT links FROM review_gold WHERE id = 4").fetchone()[0])[0]
    place = hashlib.blake2b(repr((link["source"], link["target"])).encode(), digest_size=16).hexdigest()
    copy_row(database, "learning_finding", 1, place=place, text1="hidden", dismissed=0)


@pytest.mark.django_db
def test_promotions_schedules_and_findings_come_through_whole(tmp_path):
    (path := tmp_path / "old.sqlite3").write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        leave_more(database)
    with scratch_database(path):
        migrate()
        project = Project.objects.get(name="Wildlife")
        assert live_model(project).name == "imatch-v1"
        assert [(each.name, each.cause, str(each.user)) for each in history_of(project).reverse()] == [
            ("imatch", "start", "None"),
            ("imatch-v1", "manager", "lead"),
            ("default-v2", "manager", "lead"),
            ("default", "roll_back", "lead"),
            ("imatch-v1", "unrecorded", "None"),
        ]

        nightly, own, renamed, mistyped = Schedule.objects.order_by("pk")
        assert (nightly.project, nightly.min_new_gold, schedules.next_run(nightly).hour) == (None, 50, 3)
        assert (own.project, own.min_new_gold, own.enabled) == (project, 7, True)
        assert (renamed.enabled, "“Birds”" in renamed.failure) == (False, True)
        assert (mistyped.enabled, '{"min_gold": 7}' in mistyped.failure) == (False, True)

        follow_gold(project)
        standing = project.findings.filter(fate="stands").order_by("pk")
        assert [(each.text1, each.dismissed) for each in standing] == [("waits", True), ("hidden", False)]
        assert (standing[0].source, standing[0].target) == ([3], [2])
