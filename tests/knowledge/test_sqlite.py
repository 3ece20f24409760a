import pytest

from knowledge.store import StoreUnavailable


def test_a_damaged_file_is_reported_and_not_taken_for_an_empty_graph(embedded, tmp_path):
    (tmp_path / "graph.sqlite3").write_text("not a database" * 100)
    with pytest.raises(StoreUnavailable, match=r"graph\.sqlite3"):
        embedded.between({"dog": ["animal"]})
