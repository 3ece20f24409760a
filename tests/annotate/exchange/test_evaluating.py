import pytest
from django.core.management import CommandError


def test_four_lines_end_in_the_official_figures(command, test_data):
    gold = test_data / "semeval2016/STSint.testinput.headlines.wa"
    lines = command("evaluate", gold, test_data / "scorer-cases/labels.wa").splitlines()
    assert [line.split() for line in lines] == [
        ["Ali", "1.0000"],
        ["Type", "0.6340"],
        ["Score", "0.8612"],
        ["Type+Score", "0.6182"],
    ]


def test_files_of_different_sets_are_pointed_out(command, tmp_path):
    (tmp_path / "gold.wa").write_text('<sentence id="1" >\n// a\n// b\n<sentence id="2" >\n// a\n// b\n')
    (tmp_path / "system.wa").write_text('<sentence id="1" >\n// a c\n// b\n')
    output = command("evaluate", tmp_path / "gold.wa", tmp_path / "system.wa")
    assert "system's file lacks: 1." in output
    assert "differ in length between the files: 1." in output


def test_a_file_that_is_no_wa_is_not_scored_zero(command, table):
    with pytest.raises(CommandError, match=r"cat.csv: This is not a .wa file"):
        command("evaluate", table(1), table(1))


def test_a_systems_file_needs_no_sentences(command, tmp_path):
    links = "<alignment>\n1 <==> 1 // EQUI // 5 //\n</alignment>\n"
    (tmp_path / "gold.wa").write_text(f'<sentence id="1" >\n// a\n// b\n{links}')
    (tmp_path / "system.wa").write_text(f'<sentence id="1" >\n{links}')
    assert command("evaluate", tmp_path / "gold.wa", tmp_path / "system.wa").split()[1::2] == ["1.0000"] * 4
