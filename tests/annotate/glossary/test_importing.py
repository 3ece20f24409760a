import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotate.graph.store import summary
from annotate.jobs.models import Job
from annotate.jobs.runs import work
from knowledge import download
from tests.annotate.forms import Browser
from tests.knowledge.samples import dump, neo4j_settings, row, wordnet_folder

pytestmark = pytest.mark.django_db
IMPORTS = "/api/knowledge/imports/"


@pytest.fixture
def file(tmp_path):
    return dump(
        tmp_path / "dump.csv.gz", row("IsA", "ice_cream/n", "dessert"), row("RelatedTo", "ice_cream", "dessert")
    )


@pytest.fixture
def mirror(file, tmp_path, monkeypatch):
    """A server of the test's own in the place of ConceptNet's. Gives the folder that downloads go to."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{server.server_port}/{file.name}")
        monkeypatch.setattr(download, "SHA256", hashlib.sha256(file.read_bytes()).hexdigest())
        yield tmp_path / "cache" / "ligature"
        server.shutdown()


def related(capsys, *terms):
    capsys.readouterr()
    call_command("related", *terms)
    return capsys.readouterr().out.splitlines()


@pytest.mark.parametrize("kind", ["SQLite", "Neo4j"])
def test_the_commands_import_and_print_edges(file, settings, capsys, kind):
    for name, value in (neo4j_settings() if kind == "Neo4j" else {}).items():
        setattr(settings, name.upper(), value)
    call_command("import_knowledge", str(file))
    assert f"Imported 2 edges into {kind}" in capsys.readouterr().out
    assert related(capsys, "Dessert", "ice cream") == [
        "ice cream IsA dessert (ConceptNet)",
        "dessert RelatedTo ice cream (ConceptNet)",
    ]
    assert related(capsys, "dessert", "dog") == []
    assert f"in {kind}, with 2 edges from ConceptNet" in summary()


def test_another_source_joins_the_same_store(filled, tmp_path, capsys):
    call_command("import_knowledge", str(wordnet_folder(tmp_path / "dict")), source="wordnet")
    assert related(capsys, "dog", "animal") == ["dog IsA animal (WordNet)"]
    assert related(capsys, "waziristan", "pakistan") == ["waziristan PartOf pakistan (ConceptNet)"]


def test_an_empty_graph_says_how_to_fill_it(capsys):
    call_command("related", "dog", "animal")
    assert "import_knowledge --download" in capsys.readouterr().err
    assert "import_knowledge --download" in summary()


@pytest.mark.parametrize("arguments", [[], ["dump.csv", "--download"], ["--download", "--source=wordnet"]])
def test_unclear_requests_are_refused(mirror, arguments):
    with pytest.raises(CommandError, match=r"one of the two|Only ConceptNet"):
        call_command("import_knowledge", *arguments)


def test_a_download_is_imported_and_kept_for_next_time(mirror, file, store):
    call_command("import_knowledge", download=True)
    assert store.counts() == {"conceptnet": {"IsA": 1, "RelatedTo": 1}}
    file.unlink()
    call_command("import_knowledge", download=True)
    assert [path.name for path in mirror.iterdir()] == [file.name]


@pytest.mark.parametrize("fault", ["wrong checksum", "could not be downloaded"])
def test_a_bad_download_is_neither_kept_nor_imported(mirror, file, filled, store, fault):
    before = store.counts()
    dump(file, row("IsA", "a", "b")) if fault == "wrong checksum" else file.unlink()
    with pytest.raises(CommandError, match=fault):
        call_command("import_knowledge", download=True)
    assert (list(mirror.iterdir()), store.counts()) == ([], before)


def test_an_administrator_imports_as_a_job_and_unopened_pairs_are_suggested_again(administrator, project, pairs, file):
    job = administrator.post(IMPORTS, {"path": str(file)}).json()
    assert administrator.post(IMPORTS, {"path": str(file)}).status_code == 409
    work("imports")
    job = administrator.get(f"/api/jobs/{job['id']}/").json()
    assert job["state"] == "done" and "Imported 2 edges" in job["message"]
    assert administrator.get("/api/knowledge/").json()["sources"][0]["edges"] == 2
    assert project.jobs.unfinished().get().queue == "suggestions"


def test_the_browser_asks_before_it_replaces_a_source(administrator, filled, tmp_path):
    browser = Browser(administrator.user)
    question = browser.form("/knowledge/imports/", source="conceptnet", path=tmp_path / "few.csv")()
    assert ("<b>3 edges</b>" in question.text, Job.objects.count()) == (True, 0)
    browser.form(question, replace="true")()
    assert Job.objects.get().arguments == {"source": "conceptnet", "path": str(tmp_path / "few.csv"), "download": False}


def test_only_an_administrator_is_offered_the_download(project, administrator, manager):
    offered = [
        "Download ConceptNet" in each.get(f"/projects/{project.pk}/knowledge/").text
        for each in (administrator, manager)
    ]
    assert offered == [True, False]


def test_the_admin_leads_to_a_page_that_downloads(administrator, mirror):
    page = administrator.get("/admin/graph/knowledgeimport/").url
    administrator.post(page, {"download": "true"}, format="multipart")
    assert "data-live" in administrator.get(page).text
    work("imports")
    assert "Imported 2 edges" in administrator.get(page).text


def test_a_job_on_a_truncated_file_fails_with_the_cause(administrator, file, filled, store):
    before = store.counts()
    file.write_bytes(file.read_bytes()[:-10])
    administrator.post(IMPORTS, {"path": str(file)})
    work("imports")
    assert Job.objects.get().state == "failed" and "is truncated" in Job.objects.get().error
    assert store.counts() == before


def test_a_job_waits_for_a_store_that_is_down(administrator, file, neo4j_down, settings):
    administrator.post(IMPORTS, {"path": str(file)})
    work("imports")
    assert Job.objects.get().state == "queued" and settings.NEO4J_URI in Job.objects.get().error
    assert "Annotation works" in summary()
    settings.NEO4J_URI = ""
    Job.objects.update(not_before=timezone.now())
    work("imports")
    assert Job.objects.get().state == "done"


def test_only_administrators_import(manager, file):
    assert manager.post(IMPORTS, {"path": str(file)}).status_code == manager.get(IMPORTS).status_code == 403
    assert manager.post("/knowledge/imports/", {"path": str(file)}, format="multipart").status_code == 403
    assert not Job.objects.exists()
