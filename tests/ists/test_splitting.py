import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.columns import USUAL
from ists.findings import Findings
from ists.links import Link
from ists.pairs import Pair
from ists.reading import BadRows, ReadAs, read_pairs
from ists.splitting import Tokens, on_tokens

RAW, SPLIT = "We bound [X], don't we.", "We bound [ X ] , do n't we ."
TOKENISED = "We bound [X] , do n't we ."
WA = '<sentence id="{}" status="">\n// It stops.\n// It halts.\n<alignment>\n{} <==> 2 // EQUI // 5 //\n</alignment>\n'


def first(paths, **how):
    findings = Findings()
    pair, *_ = read_pairs(paths, USUAL, ReadAs(**how), findings)
    return " ".join(pair.tokens1), findings.choices[-1]


@pytest.mark.parametrize(
    "files",
    [{"a.tsv": "s1\ts2\n@\t@"}, {"a.jsonl": '{"s1": "@", "s2": "@"}'}, {"a.complex": "@", "a.simple": "@"}],
    ids=["table", "JSON", "sentence files"],
)
def test_raw_text_is_split_and_tokenised_text_is_kept_whatever_holds_it(write, files):
    def read(text, **how):
        return first([write(name, content.replace("@", text)) for name, content in files.items()], **how)

    assert read(RAW) == read(TOKENISED, tokens=Tokens.SPLIT) == (SPLIT, "The text was split into tokens.")
    assert read(TOKENISED) == (TOKENISED, "The tokens were kept as given.")
    assert read(RAW, tokens=Tokens.GIVEN)[0] == RAW


@pytest.mark.parametrize("files", [{"a.txt": f"{RAW} ||| b"}, {"a.sent1.txt": RAW, "a.sent2.txt": "b"}])
def test_the_tasks_files_are_as_given_unless_the_user_says_otherwise(write, files):
    paths = [write(*file) for file in files.items()]
    assert (first(paths)[0], first(paths, tokens=Tokens.SPLIT)[0]) == (RAW, SPLIT)


def test_each_side_goes_by_its_own_text(write):
    assert first([write("a.tsv", f"s1\ts2\n{TOKENISED}\t{RAW}")]) == (
        TOKENISED,
        "Sentence 1's tokens were kept as given, and sentence 2 was split.",
    )


def test_splitting_a_wa_file_moves_its_links(write):
    [pair] = read_pairs([write("a.wa", WA.format(1, 2))], read_as=ReadAs(tokens=Tokens.SPLIT))
    assert (pair.tokens1, pair.links) == (("It", "stops", "."), (Link((1, 2), (1, 2), "EQUI", 5),))


@given(
    st.lists(st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, max_size=3), min_size=1, max_size=5), st.data()
)
def test_links_and_chunks_come_back_from_finer_tokens(words, data):
    coarse, fine = tuple(map("".join, words)), [piece for word in words for piece in word]
    some = tuple(sorted(data.draw(st.sets(st.integers(0, len(words) - 1), min_size=1))))
    pair = Pair(None, coarse, coarse, tuple(sorted({0, *some})), (0,), (Link(some, (0,), "EQUI", 5),))
    back = on_tokens(on_tokens(pair, fine, fine), coarse, coarse)
    assert (back.links, back.chunks1) == (pair.links, pair.chunks1)


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": 's1,s2\nIt stops.,b\n"open,b\nIt stops.,c\n'},
        {"a.wa": WA.format(1, 1) + WA.format(2, 9) + WA.format(3, 1)},
        {"1.txt": "It stops.\n\nIt stops.\n", "2.txt": "a\nb\nc\n"},
    ],
    ids=["table", "wa", "sentence files"],
)
def test_skipping_a_bad_row_takes_no_good_one_with_it(write, files):
    paths, findings = [write(*file) for file in files.items()], Findings()
    with pytest.raises(BadRows):
        list(read_pairs(paths))
    pairs = read_pairs(paths, USUAL, ReadAs(skip_bad=True), findings)
    assert (["".join(pair.tokens1) for pair in pairs], len(findings.problems)) == (["Itstops."] * 2, 1)
