import json

import pytest

from ists.errors import InputError
from ists.scheme_files import preset
from ists.scoring import score_files


def record(*links):
    links = [{"source": source, "target": target, "type": label} for source, target, label in links]
    return json.dumps({"id": 1, "tokens1": [*"abc"], "tokens2": [*"xyz"], "links": links})


@pytest.mark.parametrize(("name", "aer"), [("roen", 20.7), ("zhen", 13.3)])
def test_awesome_aligns_outputs_have_their_published_error_rate(test_data, name, aer):
    figures, _ = score_files(*(test_data / "words" / f"{name}.{ending}" for ending in ("gold", "awesome-align.out")))
    assert round(100 * figures["AER"], 1) == aer


@pytest.mark.parametrize(
    "system", [("s.pharaoh", "0-0 1-1 2-0\n"), ("s.jsonl", record(([0, 2], [0], "Sure"), ([1], [1], "")))]
)
def test_a_possible_link_is_right_and_cannot_be_missed(write, system):
    figures, _ = score_files(write("g.pharaoh", "0-0 1p1 1p2 2-2\n"), write(*system))
    assert figures == pytest.approx({"Precision": 2 / 3, "Recall": 1 / 2, "F1": 4 / 7, "AER": 1 - 3 / 5})


def test_an_edit_counts_once_and_only_with_its_exact_runs(write):
    gold = write("g.jsonl", record(([0, 1], [0], "style"), ([2], [], "content"), ([], [2], "grammar")))
    system = write("s.jsonl", record(([0], [0], "style"), ([2], [], "content"), ([], [2], "")))
    assert score_files(gold, system).figures == pytest.approx({"Link": 2 / 3, "Link+Label": 1 / 3})
    with pytest.raises(InputError, match=r'g\.jsonl, line 1: "style" is not a type'):
        score_files(gold, system, preset("semeval"))
    with pytest.raises(InputError, match="No preset has its labels"):
        score_files(write("own.jsonl", record(([0], [0], "pun"))), system)


def test_files_of_unequal_length_are_not_scored(write):
    with pytest.raises(InputError, match="has 1 pairs and the gold 2"):
        score_files(write("g.pharaoh", "0-0\n1-1\n"), write("s.pharaoh", "0-0\n"))
