import io
import json
import zipfile

import pytest

from annotate.review.pairs import fix_text, set_excluded
from ists.reading import read_pairs
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, configure


@pytest.fixture
def download(manager, project):
    def download(**query):
        response = manager.get(f"/api/projects/{project.pk}/export/", query, HTTP_ACCEPT="application/zip")
        return response, response.getvalue()

    return download


@pytest.fixture
def records(download):
    return lambda **query: [json.loads(line) for line in download(file_format="jsonl", **query)[1].splitlines()]


@pytest.fixture
def busy(project, annotator, teammate):
    """Pairs 1 and 2 are gold, 3 is excluded, 4 in dispute, 5 a draft, and 6 has only its suggestion."""
    pairs = add_pairs(project, 6)
    annotator.submit()
    teammate.submit([DOG, RUNS, PARK])
    annotator.submit()
    set_excluded(pair=pairs[2], excluded=True)
    configure(project, overlap_percent=100)
    annotator.submit([DOG])
    teammate.submit([RUNS])
    annotator.save(annotator.next())
    return pairs


@pytest.mark.parametrize(
    "stem", ["input.headlines", "input.images", "input.answers-students", "testinput.headlines", "testinput.images"]
)
def test_an_official_wa_file_comes_back_intact(command, test_data, tmp_path, stem):
    official = test_data / "semeval2016" / f"STSint.{stem}.wa"
    command("import_pairs", "P", official, "--gold")
    command("export_gold", "P", "-o", tmp_path / "out")
    assert list(read_pairs([tmp_path / "out/P.wa"])) == list(read_pairs([official]))
    assert all(pair.derived_chunks for pair in read_pairs(list((tmp_path / "out").iterdir())))


def test_the_zip_holds_only_gold_with_every_token_covered(busy, download, tmp_path):
    response, content = download()
    assert (response["Pairs-Exported"], response["Pairs-Left-Out"]) == ("2", "4")
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path / "out")
    paths = list((tmp_path / "out").iterdir())
    first, second = read_pairs(paths)
    assert (len(paths), first.id, second.id, first.chunks1) == (5, "1", "2", (0, 2, 3))
    assert [link.type for link in first.links] == ["SPE2", "EQUI", "NOALI", "NOALI"]


def test_the_command_and_the_pages_say_what_was_left_out(busy, command, manager, project, tmp_path):
    told = "2 pairs; 4 left out (2 not finished, 1 in dispute, 1 excluded)."
    assert told in command("export_gold", "Parks", "-o", tmp_path)
    assert told in manager.get(f"/projects/{project.pk}/").text
    assert told in manager.get(f"/projects/{project.pk}/export/").text


def test_the_browsers_filters_apply(busy, records, manager, project, command, tmp_path):
    for query in ({"q": "park 2"}, {"person": "teammate"}, {"type": "SPE1"}):
        assert [record["id"] for record in records(**query)] == ["2"]
    summary = manager.get(f"/api/projects/{project.pk}/export/summary/", {"q": "park 2"}).json()
    assert (summary["left_out"], summary["reasons"]["filtered"]) == (5, 1)
    assert "Exported 1 pair;" in command("export_gold", "Parks", "-o", tmp_path, "--person", "teammate")


def test_one_persons_export_has_their_submitted_work_and_their_name(busy, records, download):
    exported = records(annotator="annotator")
    assert [record["id"] for record in exported] == ["1", "4"]
    assert [link["type"] for link in exported[1]["links"] if link["score"]] == ["SPE2"]
    assert "Parks.by-annotator.zip" in download(annotator="annotator")[0]["Content-Disposition"]
    assert download(annotator="nobody")[0].status_code == 400


def test_a_manager_cannot_export_others_work_on_a_pair_that_they_hold(project, manager, annotator, records):
    add_pairs(project, 1)
    configure(project, overlap_percent=100)
    annotator.submit()
    task = manager.next()
    assert records(annotator="annotator") == []
    manager.submit(task=task)
    assert len(records(annotator="annotator")) == 1


def test_work_on_a_text_that_was_corrected_is_not_exported(busy, records):
    fix_text(pair=busy[0], text1="Other words", text2="More words")
    assert [record["id"] for record in records() + records(annotator="annotator")] == ["2", "4"]


def test_json_lines_tell_who_made_the_gold(busy, records, adjudicator):
    adjudicator.adjudicate(busy[3], [DOG])
    provenance = records()[2]["provenance"]
    assert (provenance["origin"], provenance["adjudicator"], provenance["assisted"]) == (
        "adjudicated",
        "adjudicator",
        True,
    )
    work = [(each["annotator"], each["suggested_by"], each["links"][0]["origin"]) for each in provenance["annotations"]]
    assert work == [("annotator", "default", "accepted"), ("teammate", "default", "accepted")]


def test_json_lines_imported_again_lose_nothing(busy, command, tmp_path):
    (tmp_path / "a.wa").write_text('<sentence id="x" >\n// a b\n// c\n1 <==> 1 // EQUI_POL // 4 //\n')
    busy[0].metadata, busy[0].text2 = {"genre": ["é", 1.5]}, "A brown\ndog  sprints outside"
    busy[0].save(update_fields=["metadata", "text2"])
    command("import_pairs", "Parks", tmp_path / "a.wa", "--gold")
    command("export_gold", "Parks", "-o", tmp_path, "--format", "jsonl")
    command("import_pairs", "Copy", tmp_path / "Parks.jsonl", "--gold")
    command("export_gold", "Copy", "-o", tmp_path, "--format", "jsonl")
    first, again = (
        [*map(json.loads, (tmp_path / name).read_bytes().splitlines())] for name in ("Parks.jsonl", "Copy.jsonl")
    )
    assert first == again
    assert (again[0]["metadata"], again[0]["sentence2"]) == (busy[0].metadata, busy[0].text2)
    assert (again[2]["derived_chunks"], again[2]["chunks1"]) == (True, [0, 1])
    assert "Added 0 pairs" in command("import_pairs", "Parks", tmp_path / "Parks.jsonl", "--gold")


def test_the_table_has_a_row_for_each_link(busy, download):
    rows = download(file_format="links", q="park 2")[1].decode("utf-8-sig").splitlines()
    assert (len(rows), rows[1][:37]) == (4, '"2","A dog","A brown dog","SPE2","4",')
