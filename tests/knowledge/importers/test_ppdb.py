import pytest

from knowledge.importers.lines import BadSource
from knowledge.importing import import_source
from tests.knowledge.samples import dump, edge, row


def line(phrase, paraphrase, entailment, score="3.5"):
    return f"[NN] ||| {phrase} ||| {paraphrase} ||| PPDB2.0Score={score} AGigaSim=NA ||| 0-0 ||| {entailment}\n"


def test_entailments_become_relations_and_scores_become_weights(embedded, tmp_path):
    file = dump(
        tmp_path / "ppdb-2.0-s-all.gz",
        line("car", "motor car", "Equivalence", "5.36"),
        line("motor car", "car", "Equivalence", "4.1"),
        line("car", "vehicle", "ForwardEntailment"),
        line("car", "taxi", "ReverseEntailment"),
        line("car", "bus", "Exclusion"),
        line("car", "road", "OtherRelated", "NA"),
        line("car", "cloud", "Independent"),
        line("[NP,1] car", "car of [NP,1]", "Equivalence"),
    )
    assert sum(import_source(embedded, file, source="ppdb").values()) == 5
    assert set(embedded.neighbours(["car"])) == {
        edge("car", "Synonym", "motor car", "ppdb", 5.36),
        edge("car", "IsA", "vehicle", "ppdb", 3.5),
        edge("taxi", "IsA", "car", "ppdb", 3.5),
        edge("car", "DistinctFrom", "bus", "ppdb", 3.5),
        edge("car", "RelatedTo", "road", "ppdb", 0),
    }


@pytest.mark.parametrize(
    ("last", "message"),
    [(line("a", "b", "Equivalence")[:-4], "is truncated"), (row("IsA", "a", "b"), "line 2: this is not a PPDB 2.0")],
)
def test_a_bad_file_is_reported(embedded, tmp_path, last, message):
    with pytest.raises(BadSource, match=message):
        import_source(embedded, dump(tmp_path / "ppdb", line("car", "auto", "Equivalence"), last), source="ppdb")
    assert embedded.counts() == {}
