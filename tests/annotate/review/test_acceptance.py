from types import SimpleNamespace

import pytest

from annotate.jobs.runs import work
from annotate.projects.models import Membership
from ists.links import Link
from ists.scheme_files import SEMEVAL
from ists.suggestions import SuggestedLink, Suggestion
from tests.annotate.team import DOG, PARK, RUNS, link


def acceptance(manager):
    figures = manager.dashboard()["team"]["acceptance"]
    return tuple(figures[name] for name in ("accepted", "changed", "added", "removed", "pair_share"))


@pytest.mark.parametrize(
    ("links", "chunks", "expected"),
    [
        pytest.param([RUNS, DOG], {}, (2, 0, 0, 0, 1), id="as suggested"),
        pytest.param([DOG, RUNS], {"chunks2": [0, 1, 3, 4]}, (1, 1, 0, 0, 0), id="a boundary inside a link"),
        pytest.param([DOG, RUNS], {"chunks1": [0, 2, 3, 4]}, (2, 0, 0, 0, 0), id="a boundary outside the links"),
        pytest.param([link([0, 1, 2], [0, 1, 2, 3], "SPE2", 4)], {}, (0, 2, 0, 0, 0), id="two links merged"),
        pytest.param([DOG, PARK], {}, (1, 0, 1, 1, 0), id="one added and one removed"),
    ],
)
def test_each_suggested_link_is_counted_once(pairs, annotator, manager, links, chunks, expected):
    annotator.submit(links, **chunks)
    assert acceptance(manager) == expected


def test_taking_a_second_suggestion_is_not_accepting_the_first(pairs, annotator, manager, monkeypatch):
    second = Suggestion((0, 2, 3), (0, 3, 4), (SuggestedLink(Link.from_json(PARK), 0.9),), 0.9)
    aligner = SimpleNamespace(name="default", align=lambda pairs: [second], scheme=SEMEVAL)
    monkeypatch.setattr("annotate.review.suggestions.live_aligner", lambda project, run: aligner)
    task = annotator.next()
    annotator.act(task, "suggest", chunks1=[0, 2, 3], chunks2=[0, 3, 4])
    work("suggestions")
    assert [each["type"] for each in annotator.read(task)["suggestion"]["links"]] == ["SPE1"]
    annotator.submit([PARK], task)
    assert acceptance(manager) == (0, 0, 1, 2, 0)


def test_practice_is_not_counted_as_submitted(project, pairs, annotator, teammate):
    annotator.submit()
    Membership.objects.filter(user=teammate.user).update(practice_pairs=1)
    assert teammate.submit()["kind"] == "practice"
    counts = [person.get(f"/projects/{project.pk}/").context["submitted"] for person in (annotator, teammate)]
    assert counts == [1, 0]
