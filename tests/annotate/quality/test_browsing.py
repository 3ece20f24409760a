import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from annotate.projects.models import Pair
from annotate.projects.projects import create_project
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, configure


def rows(viewer, **filters):
    response = viewer.get(f"/api/projects/{viewer.project.pk}/pairs/", filters)
    assert response.status_code == 200, response.content
    return response.json()["results"]


def page(viewer, **filters):
    return viewer.get(f"/projects/{viewer.project.pk}/pairs/", filters)


def found(viewer, **filters):
    """The ids that the API finds, which the page must find too."""
    keys = [row["key"] for row in rows(viewer, **filters)]
    assert [row.key for row in page(viewer, **filters).context["rows"]] == keys
    return keys


def test_annotators_and_outsiders_cannot_browse(project, annotator, outsider):
    for prefix in ("", "/api"):
        answers = [each.get(f"{prefix}/projects/{project.pk}/pairs/") for each in (annotator, outsider)]
        assert [answer.status_code for answer in answers] == [403, 404]


def test_search_finds_text_in_either_sentence_or_an_id(pairs, manager):
    Pair.objects.filter(pk=pairs[0].pk).update(key="first", text1="Élise paid 100% of it")
    Pair.objects.filter(pk=pairs[1].pk).update(text2="A <b>heron</b> waits")

    assert found(manager, q="IN PARK") == ["2", "3"]
    assert found(manager, q="Heron") == ["2"]
    assert found(manager, q="first") == found(manager, q="%") == found(manager, q="élise") == ["first"]
    assert found(manager, q="_") == found(manager, q="é*e") == found(manager, q="é[l]ise") == []
    assert "&lt;b&gt;heron" in page(manager, q="<b>heron").content.decode()
    assert "<b>heron" not in page(manager, q="<b>heron").content.decode()


def test_filters_narrow_together(pairs, manager, annotator, teammate):
    annotator.submit([DOG])
    task = teammate.submit([RUNS, {**PARK, "modifiers": ["POL"]}])
    teammate.put(f"/api/annotations/{task['id']}/flag/", {"flagged": True})

    assert found(manager, q="", state="", person="", type="", flagged="") == ["1", "2", "3"]
    assert found(manager, state="gold") == ["1", "2"]
    assert found(manager, person="annotator") == found(manager, type="SPE2") == ["1"]
    assert found(manager, type="POL") == found(manager, flagged="true") == ["2"]
    assert found(manager, flagged="false", state="gold") == ["1"]
    assert found(manager, person="annotator", type="EQUI") == found(manager, person="no one") == []
    work = rows(manager)[1]["work"]
    assert work == {
        "people": ["teammate"],
        "types": ["EQUI", "NOALI", "POL", "SPE1"],
        "flagged": True,
        "revised": False,
    }


def test_the_type_filter_follows_gold_once_there_is_some(project, pairs, manager, annotator, teammate):
    configure(project, overlap_percent=100)
    annotator.submit([DOG])
    teammate.submit([PARK])
    assert found(manager, type="SPE1") == found(manager, type="SPE2") == ["1"]

    manager.adjudicate(pairs[0], [DOG])
    assert (found(manager, type="SPE1"), found(manager, type="SPE2")) == ([], ["1"])


def test_neither_a_suggestion_nor_a_draft_shows(pairs, manager, annotator):
    annotator.save(annotator.next())

    assert found(manager, type="SPE2") == found(manager, person="annotator") == []
    assert [row["work"] for row in rows(manager)] == [
        {"people": [], "types": [], "flagged": False, "revised": False}
    ] * 3


@pytest.mark.parametrize("viewer", ["manager", "adjudicator"])
def test_nothing_gives_away_work_on_a_pair_that_may_not_be_inspected(request, project, annotator, teammate, viewer):
    viewer = request.getfixturevalue(viewer)
    configure(project, overlap_percent=100, overlap_people=3)
    [pair] = add_pairs(project, 1)
    if viewer.user.username == "manager":
        viewer.next()
    searches = [{}, {"person": "annotator"}, {"type": "SPE1"}, {"flagged": "true"}, {"flagged": "false"}]
    searches += [{"confusion": "SPE1-SPE1"}, {"state": "open"}, {"q": "dog"}]
    before = [rows(viewer, **filters) for filters in searches]

    teammate.submit([PARK])
    task = annotator.submit([PARK])
    annotator.put(f"/api/annotations/{task['id']}/flag/", {"flagged": True})

    assert viewer.inspect(pair).status_code == 403
    assert [rows(viewer, **filters) for filters in searches] == before
    table = page(viewer).content.decode().partition("<tbody>")[2]
    assert "Hidden until" in table
    assert not re.search("annotator|SPE1|flagged|href", table)


def test_staged_replaced_and_other_projects_pairs_are_absent(project, pairs, manager):
    add_pairs(create_project(name="Other"), 2)
    configure(project, size=2, last_position=2)
    manager.post(f"/api/pairs/{pairs[0].pk}/text/", {"text1": "A cat naps", "text2": "A cat sleeps"})

    assert [(row["key"], row["text1"]) for row in rows(manager)] == [("1", "A cat naps"), ("2", pairs[1].text1)]


def test_pages_keep_the_filters_and_rows_open_their_pair(project, manager):
    pairs = add_pairs(project, 52, suggested=False)

    assert found(manager, q="dog", page=2) == ["51", "52"]
    assert "?q=dog&amp;page=2" in page(manager, q="dog").content.decode()
    href = re.search(r'href="([^"]+)"><bdi>A dog runs in park 52', page(manager, page=2).content.decode())[1]
    assert manager.get(href).resolver_match.kwargs == {"pair_id": pairs[-1].pk}


def test_managers_can_export_what_they_found(pairs, manager, adjudicator):
    filters = {"q": "dog", "state": "open", "flagged": "false"}
    href = html.unescape(re.search(r'href="([^"]+)">Export', page(manager, **filters).content.decode())[1])

    assert {name: value.lower() for name, [value] in parse_qs(urlsplit(href).query).items()} == filters
    assert manager.get(href).status_code == 200
    assert "Export" not in page(adjudicator).content.decode()


@pytest.mark.parametrize(
    ("name", "value"),
    [("q", "a\0b"), ("q", "a" * 201), ("state", "lost"), ("type", "equi"), ("flagged", "maybe"), ("confusion", "EQUI")],
)
def test_a_bad_filter_is_refused_by_name(project, manager, name, value):
    for prefix in ("", "/api"):
        response = manager.get(f"{prefix}/projects/{project.pk}/pairs/", {name: value})
        assert response.status_code == 400
        assert f"“{name}”" in response.content.decode()
