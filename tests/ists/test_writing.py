import csv
import io
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ists.links import Link
from ists.pairs import Pair
from ists.reading import read_pairs
from ists.records import Record
from ists.wa import write_wa
from ists.writing import Format, write_files

PIECES = [
    "<==>",
    "//",
    "sentence",
    'id="1"',
    "[",
    "]",
    "</alignment>",
    "\\",
    "u005b",
    "\\u00e9",
    "\n",
    " ",
    "\ufeff",
    "é",
]
TOKEN = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=4)
TOKENS = st.lists(TOKEN.map("".join), min_size=1, max_size=5).map(tuple)


def alignments(text):
    """Each link as the file spells it, whatever our reader makes of it."""
    rows = [[field.strip() for field in line.split("//")[:3]] for line in text.split("\n") if "<==>" in line]
    return [(sides, label, "NIL" if "NOALI" in label and score == "0" else score) for sides, label, score in rows]


@pytest.mark.parametrize(
    "stem",
    ["input.headlines", "input.images", "input.answers-students", "testinput.headlines", "testinput.images"],
)
def test_an_official_set_is_written_as_it_was_read(test_data, tmp_path, stem):
    official = test_data / "semeval2016" / f"STSint.{stem}.wa"
    pairs = list(read_pairs(list(official.parent.glob(f"STSint.{stem}.*"))))
    written = write_files(pairs, tmp_path, "out", Format.SEMEVAL)
    assert list(read_pairs(written)) == pairs
    assert alignments(written[0].read_text()) == alignments(official.read_text())
    assert not any("\\" in path.read_text() for path in written)


@settings(max_examples=150)
@given(TOKENS, TOKENS, TOKEN.map("".join))
def test_any_text_makes_a_valid_wa_and_comes_back_the_same(tmp_path_factory, tokens1, tokens2, pair_id):
    link = Link(tuple(range(len(tokens1))), tuple(range(len(tokens2))), "EQUI", 5)
    pair = Pair(pair_id, tokens1, tokens2, link.source, (0,), (link,))
    paths = write_files([pair], tmp_path_factory.mktemp("set"), "out", Format.SEMEVAL)
    text = paths[0].read_text()
    [line] = [line for line in text.splitlines() if "<==>" in line]
    assert re.match(r"[\d ]+ <==> [\d ]+ // EQUI // 5 // ", line)
    assert (line.count("//"), text.count('sentence id="'), text.count("</alignment>")) == (3, 1, 1)
    assert len(text.splitlines()[1].split(" ")) == len(tokens1) + 1
    assert list(read_pairs(paths)) == [pair]
    assert list(read_pairs(paths[3:])) == [replace(pair, id=None, links=None)]


def test_pairs_are_numbered_and_no_alignment_block_is_empty():
    stream = io.StringIO()
    write_wa([Pair(None, ("a",), ("b",)), Pair("1", ("c",), ("d",), links=())], stream)
    assert re.findall(r'sentence id="(\d)" ', stream.getvalue()) == ["1", "2"]
    assert alignments(stream.getvalue()) == [("1 <==> 0", "NOALI", "NIL"), ("0 <==> 1", "NOALI", "NIL")] * 2


def test_json_lines_lose_nothing(tmp_path):
    links = (Link((1, 0), (0,), "EQUI", 4.5, ("POL", "FACT")), Link((), (0,), "NOALI", 3))
    pairs = [
        Record("x", ("New York", "it's."), ("a\nb",), (0, 1), (0,), links, {"id": [1.5]}, ("New York  it's.", "a\nb")),
        Record("2", ("a",), ("b",), texts=("a", "b"), provenance={"by": "ada"}, derived_chunks=((0,), (0,))),
    ]
    assert list(read_pairs(write_files(pairs, tmp_path, "out", Format.JSONL))) == pairs


def test_no_cell_of_the_link_table_is_a_formula(tmp_path):
    pair = Pair("@x", ("=1+1", "-2"), ("+3", "é"), links=(Link((1,), (0, 1), "SIMI", 3, ("POL",)),))
    [path] = write_files([pair], tmp_path, "out", Format.LINKS)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert rows[1:] == [["'@x", "'-2", "'+3 é", "SIMI", "3", "POL", "2", "1 2", "'=1+1 -2", "'+3 é"]]
