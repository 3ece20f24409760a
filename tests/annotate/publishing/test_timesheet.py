import csv
from datetime import UTC, datetime

import pytest
from django.utils import timezone

from annotate.review.models import Annotation, Gold, Revision
from annotate.review.pairs import fix_text, set_excluded
from tests.annotate.team import DOG, Person, add_pairs


@pytest.fixture
def sheet(project, manager):
    def sheet(**period):
        answer = manager.get(f"/api/projects/{project.pk}/timesheet/", period).json()
        keys = ("pairs", "practice_pairs", "adjudicated", "seconds")
        rows = {each["username"]: tuple(map(each.get, keys)) for each in answer["people"]}
        assert tuple(map(answer["total"].get, keys)) == tuple(map(sum, zip(*rows.values(), strict=True)))
        return {name: row for name, row in rows.items() if any(row)}

    return sheet


def backdate(*when):
    """Move what was done today to that moment."""
    moment, today = datetime(*when, tzinfo=UTC), timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    for model, field in ((Annotation, "submitted"), (Revision, "created"), (Gold, "created")):
        model.objects.filter(**{f"{field}__gte": today}).update(**{field: moment})


def test_time_counts_on_the_day_of_its_save_and_a_pair_once(project, pairs, annotator, sheet):
    first = annotator.submit(seconds=30)
    annotator.save(second := annotator.next(), seconds=20)
    backdate(2024, 1, 31, 23, 59, 59, 999_999)
    annotator.submit([DOG], task=second, seconds=5)
    annotator.submit([DOG], task=first, seconds=7)
    backdate(2024, 2, 1)
    assert sheet(start="2024-01-31", end="2024-01-31") == sheet(end="2024-01-31") == {"annotator": (1, 0, 0, 50)}
    assert sheet(start="2024-02-01", end="2024-02-29") == {"annotator": (1, 0, 0, 12)}
    assert sheet(start="0001-01-01", end="9999-12-31") == {"annotator": (2, 0, 0, 62)}
    assert sheet() == {}


def test_work_counts_whatever_became_of_its_pair_or_its_person(project, pairs, annotator, teammate, manager, sheet):
    for _ in pairs:
        annotator.submit(seconds=10)
    set_excluded(pair=pairs[0], excluded=True)
    fix_text(pair=pairs[1], text1="Other", text2="Words")
    manager.adjudicate(pairs[2], [DOG]), manager.adjudicate(pairs[2], [])
    project.memberships.filter(user=annotator.user).delete()
    project.memberships.filter(user=teammate.user).update(practice_pairs=1)
    teammate.submit(seconds=4)
    assert sheet() == {"annotator": (3, 0, 0, 30), "teammate": (0, 1, 0, 4), "manager": (0, 0, 1, 0)}


def test_the_page_and_the_table_say_the_same_and_a_name_is_no_formula(project, manager):
    add_pairs(project, 2)
    person = Person("+plus", project, "annotator")
    person.submit(seconds=3000), person.submit(seconds=725)
    assert "1:02:05" in manager.get(f"/projects/{project.pk}/timesheet/", {"start": "", "end": ""}).text
    table = manager.get(f"/api/projects/{project.pk}/timesheet/download/", HTTP_ACCEPT="text/csv")
    row, idle = csv.DictReader(table.content.decode("utf-8-sig").splitlines())
    assert [row[key] for key in ("username", "pairs", "seconds", "hours")] == ["'+plus", "2", "3725", "1.03"]
    assert (idle["username"], idle["pairs"]) == ("manager", "0")


@pytest.mark.parametrize("period", [{"start": "soon"}, {"start": "2024-02-02", "end": "2024-02-01"}])
def test_a_period_that_is_none_is_refused(project, manager, period):
    for prefix in ("", "/api"):
        assert manager.get(f"{prefix}/projects/{project.pk}/timesheet/", period).status_code == 400
