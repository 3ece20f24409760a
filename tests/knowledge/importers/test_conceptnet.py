import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge.graph import Graph
from knowledge.importers.lines import BadSource
from knowledge.importing import import_source
from tests.knowledge.samples import dump, edge, fill, row

OLD = edge("old", "IsA", "graph")
ROWS = [row("IsA", f"dog_{i}", "animal") for i in range(30)]
TEXT = "".join(ROWS).encode()


@pytest.mark.parametrize("name", ["dump.csv", "dump.csv.gz"])
def test_english_edges_of_the_kept_relations_are_imported_without_sense_tags(embedded, tmp_path, name):
    file = dump(
        tmp_path / name,
        row("IsA", "hot_dog/n/wn/food", "snack/n", 2.0),
        row("IsA", "snack", "hot_dog"),
        row("RelatedTo", "snack", "meal"),
        row("RelatedTo", "meal/n", "snack", 1.5),
        row("Synonym", "snack/n", "snack/v"),
        row("UsedFor", "snack", "eating"),
        row("Synonym", "/c/fr/goûter", "snack"),
        row("Synonym", "snack", "/c/enm/snacche"),
        "\n",
        row("ExternalURL", "snack", "http://example.org/snack").rstrip(),
    )
    assert import_source(embedded, file) == {"IsA": 2, "RelatedTo": 1}
    assert sorted(embedded.neighbours(["snack"])) == [
        edge("hot dog", "IsA", "snack", weight=2),
        edge("meal", "RelatedTo", "snack", weight=1.5),
        edge("snack", "IsA", "hot dog"),
    ]


def test_conceptnets_own_sample_imports(store, test_data):
    counts = import_source(store, test_data / "conceptnet" / "official-sample.csv")
    assert store.counts() == {"conceptnet": counts}
    assert [found.relation for found in Graph(store).related("test", "breeze")] == ["Antonym"]
    assert Graph(store).related("hard questions", "test") == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(TEXT)[:-20], "is truncated"),
        (gzip.compress(TEXT)[:-8] + bytes(8), "is damaged"),
        (TEXT[:-5], "is truncated: it stops in the middle of line 30"),
        (TEXT[: TEXT.rindex(b"}]") + 1], "is truncated"),
        (b"sentence1,sentence2\nA dog,A cat\n", "line 1: this is not a ConceptNet file"),
        (b"a\tb\tc\td\t{}\n", "line 1: this is not a ConceptNet file"),
        (bytes(3 << 20), "line 1: this is not a ConceptNet file"),
        (TEXT + b"<html>\n" + TEXT, "line 31: this is not a ConceptNet file"),
        (TEXT + row("IsA", "a", "b", "heavy").encode(), "line 31"),
        (TEXT + row("IsA", "é", "b").encode("latin-1"), "line 31"),
        (b"", "has no English ConceptNet edges"),
        (row("IsA", "/c/fr/chien", "/c/fr/animal").encode(), "has no English ConceptNet edges"),
        (None, "cannot be read: No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_the_graph_stays(embedded, tmp_path, content, message):
    fill(embedded, OLD)
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(BadSource, match=f"bad.csv.*{message}"):
        import_source(embedded, tmp_path / "bad.csv")
    assert embedded.neighbours(["old", "animal"]) == [OLD]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(2, len(gzip.compress(TEXT)) - 1))
def test_a_gzipped_dump_cut_anywhere_is_reported_as_truncated(embedded, tmp_path, length):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(TEXT)[:length])
    with pytest.raises(BadSource, match="truncated"):
        import_source(embedded, tmp_path / "cut.gz")


def test_progress_covers_reading_and_writing(embedded, tmp_path):
    reports = []
    file = dump(tmp_path / "dump.csv", *ROWS * 200)
    import_source(embedded, file, progress=lambda *report: reports.append(report))
    assert reports[0][0] == "Reading" and 0 < reports[0][1] < reports[0][2] == file.stat().st_size
    assert reports[-1] == ("Writing", 30, 30)


def test_a_manner_of_doing_something_is_a_kind_of_it(embedded, tmp_path):
    import_source(embedded, dump(tmp_path / "dump.csv", row("MannerOf", "sprint", "run")))
    assert embedded.neighbours(["run"]) == [edge("sprint", "IsA", "run")]
