"""A project with a lab's own labels, and changing them after work has begun."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.jobs.runs import work
from annotate.projects.models import Project
from annotate.projects.projects import create_project
from annotate.review.work import Work
from annotate.suggestions.models import Suggestion
from ists.scheme_files import scheme_from
from tests.annotate.team import configure, link

ODD = '=1+1 <b>"x"-y'
OWN = {
    "name": "own",
    "labels": [
        {"name": "entails", "starts_from": ["SPE1"]},
        {"name": "is entailed", "starts_from": ["SPE2"]},
        {"name": "entail"},
        {"name": ODD},
        {"name": "aside", "sides": "one"},
    ],
}


def dog(label):
    return link([0, 1], [0, 1, 2], label, None)


@pytest.fixture
def project(db):
    return create_project(name="Parks", blind_percent=0, scheme=scheme_from(OWN))


@pytest.fixture
def change(manager, project):
    """Changes labels, given by name, through the API. None deletes one."""

    def change(changes=(), added=(), **body):
        route = f"/api/projects/{project.pk}/scheme/"
        scheme = manager.get(route).json()["scheme"]
        kept = (label for label in scheme["labels"] if dict(changes).get(label["name"], {}) is not None)
        scheme["labels"] = [*(label | dict(changes).get(label["name"], {}) for label in kept), *added]
        return manager.put(route, {"scheme": scheme, **body})

    return change


def found(manager, **filters):
    return [row["key"] for row in manager.get(f"/api/projects/{manager.project.pk}/pairs/", filters).json()["results"]]


def labels(manager):
    return [[each["type"] for each in record["links"]] for record in manager.exported()]


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        ([link([2], [3])], '"EQUI" is not a label of the scheme own'),
        ([link([2], [3], "entails", 4)], "entails takes no score"),
        ([link([2], [3], "aside", None)], "aside needs words from one sentence alone"),
        ([link([2], [], "NOALI", None)], '"NOALI" is not a label'),
        ([dog("")], "it has no label yet"),
    ],
)
def test_work_is_held_to_the_scheme(pairs, annotator, links, cause):
    assert cause in annotator.save(annotator.next(), links, submit=True).json()["detail"]


def test_a_draft_may_leave_a_label_to_choose(pairs, annotator):
    assert annotator.save(annotator.next(), [dog("")]).status_code == 200


def test_a_filter_finds_a_label_and_no_other_that_holds_its_name(pairs, annotator, manager):
    for label in ("entails", "entail", ODD):
        annotator.submit([dog(label)])
    assert [found(manager, type=label) for label in ("entails", "entail", ODD)] == [["1"], ["2"], ["3"]]


def test_a_name_stays_text_in_pages_and_spreadsheets_and_wa_is_not_offered(
    project, pairs, annotator, teammate, manager
):
    configure(project, overlap_percent=100)
    annotator.submit([dog(ODD)]), teammate.submit([dog("entail")])
    manager.adjudicate(pairs[0], [dog(ODD)])
    pages = [
        manager.get(f"/projects/{project.pk}/{page}/").content.decode()
        for page in ("dashboard", "pairs", "scheme", "annotate", "export")
    ]
    assert not any("<b>" in page for page in pages) and "&lt;b&gt;" in pages[0] and "SemEval files" not in pages[-1]
    assert found(manager, confusion=f"entail\t{ODD}") == ["1"]
    table = manager.get(f"/api/projects/{project.pk}/export/", {"file_format": "links"}).getvalue().decode("utf-8-sig")
    assert next(csv.DictReader(io.StringIO(table)))["type"] == f"'{ODD}"
    assert manager.get(f"/api/projects/{project.pk}/export/", {"file_format": "semeval"}).status_code == 400


def test_agreement_counts_labels_without_scores_and_labels_on_one_side(project, pairs, annotator, teammate, manager):
    configure(project, overlap_percent=100)
    aside = link([2], [], "aside", None)
    annotator.submit([dog("entails"), aside]), teammate.submit([dog("entail"), aside])
    assisted = manager.dashboard()["agreement"][1]
    assert (assisted["links"], assisted["score_alpha"], assisted["f1"]["ali"]) == (2, None, 1)
    assert assisted["f1"]["type_score"] == pytest.approx(1 / 3)  # The dog weighs 2, and the aside 1.


def test_a_renamed_label_is_shown_found_and_exported_by_its_new_name(pairs, annotator, manager, change):
    first, late = annotator.submit([dog("entails")]), annotator.next()
    assert change({"entails": {"name": "implies", "formerly": ["entails"]}}).status_code == 200
    annotator.submit([dog("entails")], late)  # From an editor that was opened before.
    assert annotator.read(first)["links"][0]["type"] == "implies"
    assert (labels(manager), found(manager, type="implies")) == ([["implies"]] * 2, ["1", "2"])
    assert manager.exported()[0]["provenance"]["annotations"][0]["links"][0]["type"] == "implies"
    assert "earlier name" in str(change(added=[{"name": "entails"}]).json())


def test_the_file_from_before_a_rename_takes_it_back(project, pairs, annotator, manager, change):
    change({"entails": {"name": "implies", "formerly": ["entails"]}})
    annotator.submit([dog("implies")])
    assert manager.put(f"/api/projects/{project.pk}/scheme/", {"scheme": OWN}).status_code == 200
    assert labels(manager) == [["entails"]]


def test_a_merger_settles_disputes_and_can_be_undone(project, pairs, annotator, teammate, manager, change):
    configure(project, overlap_percent=100)
    annotator.submit([dog("entails")]), teammate.submit([dog("entail")])

    def after(merged_into):
        assert change({"entail": {"merged_into": merged_into}}).status_code == 200
        work("imports")
        return labels(manager), manager.dashboard()["agreement"][1]["f1"]["type"], found(manager, state="disputed")

    assert after("entails") == ([["entails"]], 1, [])
    assert after("") == ([], 0, ["1"])


def test_a_label_that_any_revision_uses_cannot_be_deleted_or_narrowed(pairs, annotator, change):
    task = annotator.next()
    annotator.save(task, [dog("entail")]), annotator.save(task, [])
    assert "“entail” is in use, as in pair 1" in change({"entail": None}).json()["detail"]
    assert "entail takes a score of 1" in change({"entail": {"scores": [1]}}).json()["detail"]
    assert change({ODD: None}).status_code == 200


def test_a_suggestion_whose_label_is_deleted_keeps_its_link(pairs, annotator, change):
    Suggestion.objects.update(links=[dog("entail") | {"confidence": 0.9, "alternatives": [], "evidence": []}])
    task = annotator.next()
    change({"entail": None})
    assert [(each["source"], each["type"]) for each in annotator.read(task)["links"]] == [([0, 1], "")]


def test_two_managers_do_not_overwrite_each_other(project, manager, change):
    version = manager.get(f"/api/projects/{project.pk}/scheme/").json()["version"]
    assert change(added=[{"name": "one"}], version=version).status_code == 200
    assert change(added=[{"name": "two"}], version=version).status_code == 409


def test_what_is_linked_is_fixed_once_there_are_pairs(project, pairs, manager):
    assert (
        "goes on linking chunks"
        in manager.put(f"/api/projects/{project.pk}/scheme/", {"scheme": "words"}).json()["detail"]
    )


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"scheme": "nli"}, "default"),
        ({"scheme": "words"}, "multilingual"),
        ({"language2": "es"}, "multilingual"),
        ({"scheme": "nli", "aligner": "imatch"}, "aligns only chunks of English, with the SemEval labels"),
        ({"scheme": "edits", "language2": "es"}, "takes one language"),
    ],
)
def test_a_new_project_gets_the_aligner_for_its_scheme_and_languages(administrator, settings, outcome):
    answer = administrator.post("/api/projects/", {"name": "New", **settings}).json()
    assert outcome in (answer.get("aligner") or answer["detail"])


def test_a_bad_file_makes_no_project_and_says_why(administrator):
    form = {"name": "New", "aligner": "default", "blind_percent": 0, "overlap_percent": 0}
    file = SimpleUploadedFile("own.toml", b"[[labels]]\nname = 3.5\n")
    page = administrator.post("/projects/new/", {**form, "scheme_file": file}, format="multipart").content.decode()
    assert "own.toml, line 1: Label 1" in page and not Project.objects.filter(name="New").exists()


def test_work_is_compared_with_a_suggestion_as_it_is_shown_once_its_label_is_dropped(pairs, project):
    suggested = {**dog("dropped"), "confidence": 0.9, "alternatives": [], "evidence": []}
    suggestion = Suggestion(pair=pairs[0], chunks1=[0], chunks2=[0], links=[suggested])
    assert [each.type for each in Work.of(suggestion, project.scheme).links] == [""]
