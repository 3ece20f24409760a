"""Word links in and out of a project, as Pharaoh files."""

import pytest
from django.core.management import CommandError

from annotate.jobs.runs import work
from annotate.projects.models import Project
from annotate.projects.projects import create_project
from annotate.suggestions.suggestions import request_suggestions
from ists.scheme_files import preset
from tests.annotate.team import link

SENTENCES = "the white house ||| la casa blanca\nyes sir ||| sí señor\n"
LINKS = "0-0 1-2 2p1\n\n"
WORDS = {"chunks1": [0, 1, 2], "chunks2": [0, 1, 2]}


@pytest.fixture
def project(db):
    return create_project(name="Casas", blind_percent=0, scheme=preset("words"), language2="es")


def test_gold_comes_out_as_it_went_in_counted_from_0(command, tmp_path):
    (tmp_path / "a.txt").write_text(SENTENCES), (tmp_path / "a.gold").write_text("1-1 2-3 3p2\n\n")
    files = tmp_path / "a.txt", tmp_path / "a.gold"
    command("import_pairs", "New", *files, "--gold", "--scheme", "words", "--languages", "en", "es")
    command("export_gold", "New", "-o", tmp_path)
    assert [(tmp_path / f"New.{ending}").read_text() for ending in ("pharaoh", "src-tgt")] == [LINKS, SENTENCES]
    assert Project.objects.get(name="New").languages == ("en", "es")
    with pytest.raises(CommandError, match="has the scheme words"):
        command("import_pairs", "New", files[0], "--scheme", "nli")


def test_a_files_suggestions_are_served_and_no_model_writes_over_them(project, send, annotator):
    assert (
        "2 with suggestions by “GIZA”"
        in send("import", {"a.txt": SENTENCES, "a.pharaoh": LINKS}, suggestions="GIZA").json()["message"]
    )
    request_suggestions(project=project, afresh=True)
    work("suggestions")
    suggestion = annotator.next()["suggestion"]
    assert (suggestion["model"], [each["type"] for each in suggestion["links"]]) == (
        "GIZA",
        ["sure", "sure", "possible"],
    )


def test_a_block_of_words_is_stored_as_its_cells_and_words_cannot_be_merged(send, annotator, manager):
    send("import", {"a.txt": SENTENCES, "a.pharaoh": LINKS}, suggestions="GIZA")
    task = annotator.next()
    assert "each token" in annotator.save(task, [], chunks1=[0], chunks2=[0]).json()["detail"]
    annotator.submit([link([0, 1], [2], "sure", None)], task, **WORDS)
    assert manager.exported()[0]["links"] == [link([0], [2], "sure", None), link([1], [2], "sure", None)]


def test_the_preview_asks_how_a_file_counts_and_points_out_another_language(project, send, manager):
    upload = send("uploads", {"a.txt": SENTENCES, "a.align": "1-1\n\n"}).json()
    told = manager.get(f"/api/projects/{project.pk}/uploads/{upload['id']}/", {"count_from": 1}).json()
    assert (upload["needs_counting"], told["needs_counting"], told["pairs"][0]["links"]) == (True, False, 1)
    chinese = {"b.csv": "sentence1,sentence2\nFine,港口今天因为大雾关闭了三个小时。\n"}
    assert send("uploads", chinese).json()["notes"] == ["Sentence 2 looks like Chinese (zh), not Spanish (es)."]
    assert send("import", chinese).json()["message"].startswith("Added 1 pair. Sentence 2 looks like Chinese")
