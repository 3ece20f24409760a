import csv

import pytest


def rows(output, title):
    return [line.split() for line in output.partition(title)[2].split("\n\n")[0].splitlines()[2:]]


@pytest.fixture
def files(tmp_path):
    """Twelve pairs of word links: gold, a system that misses one link in each, and one that has them all."""
    for name, line in {"gold": "0-0 1-1 2p2", "half": "0-0 2-2", "whole": "0-0 1-1"}.items():
        (tmp_path / f"{name}.pharaoh").write_text(f"{line}\n" * 12)
    return [tmp_path / f"{name}.pharaoh" for name in ("gold", "half", "whole")]


def test_more_tables_come_after_the_same_four_lines(command, files):
    gold, half, whole = files
    output = command("evaluate", gold, half, "--by-label", "--against", whole)
    assert output.startswith(command("evaluate", gold, half) + "\n")
    precision, recall = rows(output, "Paired test of half.pharaoh less whole.pharaoh")[:2]
    assert (precision[1], precision[-1], recall[1]) == ("0.0000", "1.0000", "-0.5000")
    assert float(recall[-1]) < 0.005
    assert rows(output, "Figures by label")[0][:7] == ["half.pharaoh", "sure", "24", "24", "0.5000", "0.5000", "0.5000"]
    assert rows(output, "Links by gold's label")[:2] == [["sure", "12", "0", "12"], ["possible", "12", "0", "0"]]


def test_a_system_that_lacks_pairs_is_named_and_scored_as_it_is_alone(command, test_data, tmp_path):
    gold = test_data / "semeval2016/STSint.testinput.headlines.wa"
    other = test_data / "scorer-cases/missing-pairs.wa"
    output = command("evaluate", gold, gold, "--against", other, "--tables", tmp_path / "tables")
    assert "missing-pairs.wa: Gold pairs that the system's file lacks" in output
    with (tmp_path / "tables/figures.csv").open(encoding="utf-8-sig") as file:
        _, row = csv.DictReader(file)
    assert f"Type+Score {float(row['Type+Score']):.4f}" in command("evaluate", gold, other)
    assert "file lacks" in row["Notes"]
    assert {path.name for path in (tmp_path / "tables").glob("*.tex")} == {"figures.tex", "test.tex"}


def test_a_file_against_itself_differs_in_nothing(command, files):
    gold, half, _ = files
    output = command("evaluate", gold, half, "--against", half)
    assert {(row[1], row[-1]) for row in rows(output, "Paired test of SYSTEM less OTHER")[:4]} == {("0.0000", "1.0000")}
