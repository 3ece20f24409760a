import re

import pytest

from annotate.charts import Event, Line, line_chart
from annotate.learning import versions
from tests.annotate.learning.stand_in import add_version
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, configure


def corrections(manager):
    found = manager.get(f"/api/projects/{manager.project.pk}/corrections/").json()
    spells = [(each["last"], each["per_pair"]) for each in found["spells"]]
    return spells, [(each["name"], each["pairs"]) for each in found["changes"]]


@pytest.fixture
def study(project, annotator):
    """Ten pairs with a link removed, one changed and one added, a promotion, and ten with one correction in all."""
    add_pairs(project, 22)
    for _ in range(10):
        annotator.submit([{**DOG, "score": 3}, PARK])
    versions.promote(version=add_version(project), user=None)
    for number in range(10):
        annotator.submit([DOG, RUNS] if number else [DOG])


def test_corrections_per_pair_are_plotted_with_the_promotion_in_its_place(project, study, manager, annotator):
    annotator.save(annotator.next(), [PARK])
    configure(project, blind_percent=100)
    manager.submit([PARK])
    assert corrections(manager) == ([(10, 3), (20, 0.1)], [("default-v1", 10)])
    page = manager.get(f"/projects/{project.pk}/models/").text
    assert "Corrections per pair: from 3 at 10 to 0.1 at 20." in page
    assert "<strong>3.00</strong> links a pair in the first 10 suggested pairs, and <strong>0.10</strong>" in page
    assert "<title>default-v1: Promoted by the gate" in page


def test_a_long_study_is_read_in_strides_and_loses_no_correction(study, manager, monkeypatch):
    monkeypatch.setattr("annotate.learning.corrections._MOST_READINGS", 7)
    spells, [(_, place)] = corrections(manager)
    assert (spells, place) == ([(8, 3), (20, 7 / 12)], 8)


def test_a_project_without_work_has_no_plot(project, manager):
    assert corrections(manager) == ([], [])
    assert "Corrections per pair" not in manager.get(f"/projects/{project.pk}/models/").text


def test_hundreds_of_events_share_ticks_and_a_persons_keeps_its_label():
    events = [Event(x, f"v{x}", f"<{x}>", minor=x != 333) for x in range(1000)]
    chart = line_chart("Chart", [Line("Line", [(0, 1), (1000, 2)])], events=events, width=400)
    labels = re.findall(r'y="-19"[^>]*>([^<]+)', chart)
    assert "v333" in labels
    assert len(labels) < 10
    assert chart.count("<title>&lt;") <= 100
