"""The data sets of word links, under LIGATURE_TEST_DATA/words."""

from benchmarks.quality_data import data_folder
from ists.links import Link
from ists.pairs import Pair
from ists.reading import ReadAs, read_pairs
from ists.scheme_files import preset
from ists.text import read_lines

WORDS = preset("words")
#: MTRef's dev set tells sure links from possible ones, which its train set does not. So many of it are trained on.
MTREF_DEV_TRAINED = 600


def mtref(part: str) -> list[Pair]:
    """With its sure links alone."""
    return _table(f"mtref-{part}.tsv", 1, 3, 7)


def word_sets(*, test: bool) -> dict[str, list[Pair]]:
    """The test sets, or else the pairs that settings are chosen on. No shipped weight has been trained on either."""
    sets = {"MTRef": mtref("test") if test else mtref("dev")[MTREF_DEV_TRAINED:]}
    sets |= {code: _table(f"xl-wa-{code}-{'test' if test else 'dev'}.tsv", 0, 1, 2) for code in ("es", "ru", "hu")}
    for code in ("ro", "zh") if test else ():
        files = [data_folder() / "words" / f"{code}en.{ending}" for ending in ("src-tgt", "gold")]
        sets[code] = list(read_pairs(files, read_as=ReadAs(WORDS)))
    return sets


def _table(name: str, first: int, second: int, links: int) -> list[Pair]:
    pairs = []
    for number, line in enumerate(read_lines(data_folder() / "words" / name), 1):
        row = line.split("\t")
        cells = sorted({(int(i), int(j)) for i, j in (cell.split("-") for cell in row[links].split())})
        gold = tuple(Link((i,), (j,), WORDS.default) for i, j in cells)
        pairs.append(Pair(str(number), tuple(row[first].split()), tuple(row[second].split()), links=gold).by_word())
    return pairs
