import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotate.projects.projects import create_project
from annotate.review.models import Annotation
from tests.annotate.team import DOG, PARK, RUNS, Person, add_pairs, configure


def figures(manager):
    return manager.get(f"/api/projects/{manager.project.pk}/dashboard/").json()


def page(manager):
    response = manager.get(f"/projects/{manager.project.pk}/dashboard/")
    assert response.status_code == 200
    return response.content.decode()


def person(manager, name):
    return next(each for each in figures(manager)["people"] if each["username"] == name)


def backdate(task, days):
    Annotation.objects.filter(pk=task["id"]).update(submitted=timezone.now() - timedelta(days))


def test_only_managers_see_it(project, adjudicator, annotator, outsider):
    for prefix in ("", "/api"):
        answers = [
            each.get(f"{prefix}/projects/{project.pk}/dashboard/") for each in (adjudicator, annotator, outsider)
        ]
        assert [answer.status_code for answer in answers] == [403, 403, 404]


def test_an_empty_project_says_what_is_missing(manager):
    assert "no pairs yet" in page(manager)
    assert "give the project some overlap" in page(manager)


def test_the_forecast_extends_the_pace_since_work_began(project, manager, annotator):
    add_pairs(project, 10)
    for days in (3, 0):
        backdate(annotator.submit(), days)

    progress = figures(manager)["progress"]

    assert (progress["submitted"], progress["remaining"], progress["per_day"]) == (2, 8, 0.5)
    assert progress["finish"] == str(timezone.localdate() + timedelta(16))
    assert [day["submitted"] for day in progress["days"]] == [1, 1]
    assert "Forecast: from 2 at" in page(manager)


def test_a_project_that_has_stalled_or_finished_gets_no_forecast(pairs, manager, annotator):
    backdate(annotator.submit(), 14)
    assert figures(manager)["progress"]["finish"] is None
    assert "Too little has been submitted" in page(manager)

    annotator.submit()
    annotator.submit()
    assert figures(manager)["progress"]["finish"] is None
    assert "No pair is waiting" in page(manager)


def test_what_remains_includes_the_overlap(project, manager, annotator):
    add_pairs(project, 5)
    configure(project, overlap_percent=100, overlap_people=3)
    annotator.submit()
    configure(project, overlap_percent=50)

    assert figures(manager)["progress"]["remaining"] == 2 + 4 * 2


def test_pace_is_told_apart_for_blind_and_assisted_pairs(project, manager, annotator, teammate):
    add_pairs(project, 6)
    annotator.submit(seconds=10)
    annotator.submit(seconds=20)
    annotator.submit(seconds=0)  # Waved through, which is just what a manager needs to see.
    teammate.submit(seconds=60)
    configure(project, blind_percent=100)
    annotator.submit(seconds=50)
    annotator.save(annotator.next(), seconds=900)

    effort = person(manager, "annotator")["effort"]

    assert (effort["assisted"], effort["blind"]) == ({"pairs": 3, "seconds": 10}, {"pairs": 1, "seconds": 50})
    assert figures(manager)["team"]["assisted"] == {"pairs": 4, "seconds": 22.5}


def test_acceptance_counts_only_pairs_that_came_with_a_suggestion(project, manager, annotator):
    add_pairs(project, 4)
    annotator.submit([DOG, RUNS])
    annotator.submit([{**DOG, "score": 2}, RUNS, PARK])
    annotator.submit([RUNS])
    configure(project, blind_percent=100)
    annotator.submit([DOG, RUNS, PARK])

    assert person(manager, "annotator")["effort"]["acceptance"] == pytest.approx(
        {"accepted": 4, "changed": 1, "added": 1, "removed": 1, "link_share": 4 / 6, "pair_share": 1 / 3}
    )


def test_practice_is_scored_and_is_not_work(project, pairs, manager, annotator, teammate):
    annotator.submit([DOG, RUNS])
    project.memberships.filter(user=teammate.user).update(practice_pairs=2)
    assert "Not begun" in page(manager)
    teammate.submit([RUNS])

    newcomer = person(manager, "teammate")

    assert (newcomer["practice"]["done"], newcomer["practice"]["due"]) == (1, 2)
    assert newcomer["practice"]["f1"]["type_score"] == pytest.approx(0.5)
    assert newcomer["effort"]["submitted"] == 0
    assert figures(manager)["progress"]["submitted"] == 1
    assert "0.500" in page(manager)


def test_someone_who_has_left_keeps_their_row_and_other_projects_add_nothing(project, pairs, manager, annotator):
    annotator.submit()
    project.memberships.filter(user=annotator.user).delete()
    other = create_project(name="Other")
    add_pairs(other, 1)
    Person("stranger", other, "annotator").submit()

    rows = [(each["username"], each["member"], each["effort"]["submitted"]) for each in figures(manager)["people"]]

    assert rows == [("annotator", False, 1), ("manager", True, 0)]


def test_each_number_of_the_confusion_matrix_opens_its_pairs(project, pairs, manager, annotator, teammate):
    configure(project, overlap_percent=100)
    for blind, one, other in ((0, "SIMI", "REL"), (0, "REL", "REL"), (100, "REL", "SIMI")):
        configure(project, blind_percent=blind)
        annotator.submit([{**PARK, "type": one}])
        teammate.submit([{**PARK, "type": other}])

    links = re.findall(r'href="([^"]*confusion=[^"]*)" aria-label="([^"]*)"', page(manager))

    assert {label: [row.key for row in manager.get(html.unescape(href)).context["rows"]] for href, label in links} == {
        "1 link: REL and SIMI, assisted": ["1"],
        "1 link: REL and REL, assisted": ["2"],
        "1 link: REL and SIMI, blind": ["3"],
    }


@pytest.mark.parametrize("path", ["/projects/{}/dashboard/", "/projects/{}/pairs/", "/api/projects/{}/pairs/"])
def test_more_pairs_and_people_cost_no_more_queries(project, manager, path):
    configure(project, overlap_percent=100)
    counts = []
    for size in (1, 3):
        add_pairs(project, size)
        for name in "ab":
            newcomer = Person(f"{name}{size}", project, "annotator")
            for _ in range(size):
                newcomer.submit()
        with CaptureQueriesContext(connection) as queries:
            assert manager.get(path.format(project.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
