import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.glossary.edges import set_edge
from annotate.graph.store import graph_for
from annotate.jobs.runs import work
from annotate.projects.projects import create_project
from tests.annotate.team import add_pairs

ASPIRIN = {"start": "Aspirin", "relation": "IsA", "end": "pain-killer"}
WRONG = {"start": "Pakistan", "relation": "Synonym", "end": "India"}


def edges(person):
    return f"/api/projects/{person.project.pk}/edges/"


def upload(person, name, content):
    return person.post(edges(person) + "table/", {"file": SimpleUploadedFile(name, content)}, format="multipart")


def test_own_edges_and_mutes_affect_their_project_only_and_can_be_taken_back(manager, project, filled):
    def seen(by):
        return [bool(graph_for(by).related(each["start"], each["end"])) for each in (ASPIRIN, WRONG)]

    assert seen(project) == [False, True]
    made = [manager.post(edges(manager), body).json() for body in (ASPIRIN, {**WRONG, "muted": True})]
    assert seen(project) == [True, False]
    assert seen(create_project(name="Other")) == seen(None) == [False, True]
    for each in made:
        assert manager.delete(f"{edges(manager)}{each['id']}/").status_code == 204
    assert seen(project) == [False, True]


def test_adding_twice_adds_once(manager, project):
    manager.post(edges(manager), WRONG)
    manager.post(edges(manager), {**WRONG, "start": "india", "end": "pakistan"})
    assert len(graph_for(project).related("india", "pakistan")) == 1


def test_a_glossary_row_leaves_a_mute_of_the_same_edge_alone(manager, project, filled):
    manager.post(edges(manager), {**WRONG, "muted": True})
    upload(manager, "terms.csv", b"india,Synonym,pakistan\n")
    assert [edge.source for edge in graph_for(project).related("india", "pakistan")] == ["project"]
    manager.delete(edges(manager))
    assert graph_for(project).related("india", "pakistan") == []


@pytest.mark.parametrize("quick_pairs", [1000, 2])
def test_each_own_edge_says_how_many_pairs_it_touches(manager, project, pairs, monkeypatch, quick_pairs):
    """The pairs are "A dog runs in park N" and "A brown dog sprints outside"."""
    monkeypatch.setattr("annotate.glossary.reach.QUICK_PAIRS", quick_pairs)
    rows = "run,Synonym,dash\ndash,Synonym,sprint\npark 2,PartOf,outside\ndog,RelatedTo,outside\nbrown,IsA,colour\n"
    upload(manager, "terms.csv", rows.encode())

    def touched():
        if quick_pairs == 2:
            assert {each["pairs"] for each in manager.get(edges(manager)).json()["results"]} == {None}
            work("imports")
        return [each["pairs"] for each in reversed(manager.get(edges(manager)).json()["results"])]

    assert touched() == [3, 3, 1, 0, 0]
    add_pairs(project, 1)
    assert touched() == [4, 4, 1, 0, 0]


def test_a_change_has_unopened_pairs_suggested_again(manager, project, pairs):
    for _ in range(2):
        manager.post(edges(manager), ASPIRIN)
    project.refresh_from_db()
    assert (project.suggestion_round, project.jobs.unfinished().count()) == (1, 1)


@pytest.mark.parametrize(
    "fault", [{"end": "ASPIRIN"}, {"end": "_"}, {"end": "a\0"}, {"end": "İ" * 150}, {"relation": "Cures"}]
)
def test_a_bad_edge_is_refused(manager, project, fault):
    assert manager.post(edges(manager), {**ASPIRIN, **fault}).status_code == 400
    assert not project.edges.exists()


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeffStart,Relation,End\r\nMénière,IsA,disease\r\n\r\nMI,means the same as,heart attack".encode()),
        ("a.csv", "Ménière;isa;disease\nheart attack;Synonym;MI\n".encode("cp1252")),
        ("a.tsv", "Ménière\tIsA\tdisease\nMI\tSynonym\theart_attack\nmi\tSynonym\theart attack\n".encode()),
        ("a.xlsx", workbook(["Ménière", "IsA", "disease"], ["MI", "Synonym", "heart attack"])),
    ],
    ids=["csv", "european csv", "tsv", "xlsx"],
)
def test_a_glossary_is_added_as_a_table(manager, project, name, content):
    assert [upload(manager, name, content).json() for _ in range(2)] == [{"changed": 2}, {"changed": 0}]
    assert set(map(str, project.edges.all())) == {"ménière is a kind of disease", "heart attack means the same as mi"}


def test_a_table_with_faults_adds_nothing_and_names_each_line(manager, project):
    detail = upload(manager, "terms.csv", b"a,IsA,b\nc,Cures,d\ne,IsA\nf,IsA,f\n").json()["detail"]
    assert [line.split(":")[0] for line in detail.splitlines()[:3]] == [f"terms.csv, line {n}" for n in (2, 3, 4)]
    assert not project.edges.exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", b"a,IsA,b"), ("a.xlsx", b"a,IsA,b"), ("a.csv", b"\n"), ("a.csv", b"a,IsA,b\n" * 700_000)],
    ids=["pdf", "not a workbook", "no rows", "too large"],
)
def test_a_file_that_is_no_table_of_edges_is_refused(manager, name, content):
    assert name in upload(manager, name, content).json()["detail"]


def test_a_project_has_a_limit_of_edges(manager, project, monkeypatch):
    monkeypatch.setattr("annotate.glossary.edges.MAX_EDGES", 2)
    manager.post(edges(manager), ASPIRIN)
    assert upload(manager, "a.csv", b"a,IsA,b\nc,IsA,d\n").status_code == 400
    assert project.edges.count() == 1


def test_removing_all_own_edges_keeps_the_mutes(manager, project):
    manager.post(edges(manager), ASPIRIN)
    manager.post(edges(manager), {**WRONG, "muted": True})
    assert manager.delete(edges(manager)).json() == {"changed": 1}
    assert project.edges.get().muted


def test_only_a_projects_managers_change_its_edges(manager, adjudicator, outsider, project):
    mine = manager.post(edges(manager), ASPIRIN).json()["id"]
    theirs = set_edge(project=create_project(name="Other"), user=outsider.user, **ASPIRIN).pk
    for person, status in ((adjudicator, 403), (outsider, 404)):
        assert person.post(edges(person), WRONG).status_code == status
        assert person.delete(edges(person)).status_code == status
        assert person.delete(f"{edges(person)}{mine}/").status_code == status
        assert upload(person, "a.csv", b"a,IsA,b").status_code == status
    assert manager.delete(f"{edges(manager)}{theirs}/").status_code == 404
    assert project.edges.get().pk == mine
