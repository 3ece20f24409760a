"""A made-up file with the size and mix of ConceptNet's dump."""

import gzip
import random
import string
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

HUBS = 20
HUB_EDGES = 10_000

#: Shares of the English rows, in percent. The last three are relations that the importer drops.
_RELATIONS = {
    "RelatedTo": 50,
    "FormOf": 11,
    "DerivedFrom": 9.5,
    "IsA": 7,
    "Synonym": 6.5,
    "SimilarTo": 1,
    "Antonym": 0.5,
    "PartOf": 0.4,
    "DistinctFrom": 0.1,
    "HasContext": 7,
    "UsedFor": 4,
    "AtLocation": 3,
}
_SENSES = ("", "", "/n", "/v", "/n/wikt/en_1", "/a/wn")
_BLOCK = 10_000


def generate(path: Path, rows: int, common: Sequence[str]) -> None:
    """Write `rows` rows, a tenth of them English. The `common` terms, commonest first, get the most edges.

    The English rows are all different and in no order. The others, which an importer only reads past, repeat one
    compressed block: a gzip file may be a series of gzip files.
    """
    chance = random.Random(0)
    foreign = gzip.compress("".join(_foreign_row(chance) for _ in range(9 * _BLOCK)).encode())
    english = _english_rows(rows // 10, common, chance)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        while block := "".join(islice(english, _BLOCK)):
            file.write(gzip.compress(block.encode(), compresslevel=4) + foreign)
    unfinished.rename(path)


def _english_rows(count: int, common: Sequence[str], chance: random.Random) -> Iterator[str]:
    terms = [term.replace(" ", "_") for term in common if "/" not in term]
    terms += [_word(chance) for _ in range(count // 3)]
    numbers = np.random.default_rng(0)
    # One end is any term, and the other follows Zipf's law: thousands of edges for the commonest words.
    zipf = 1 / (np.arange(len(terms)) + 50)
    starts, ends = numbers.integers(len(terms), size=count), numbers.choice(len(terms), size=count, p=zipf / zipf.sum())
    # Common words are also related to each other.
    starts[::8] = numbers.permutation(ends)[::8]
    relations = chance.choices(list(_RELATIONS), list(_RELATIONS.values()), k=count)
    hub_rows = numbers.permutation(count)[: min(HUBS * HUB_EDGES, count // 2)]
    for number, row in enumerate(hub_rows.tolist()):
        ends[row], starts[row], relations[row] = number // HUB_EDGES, numbers.integers(len(terms)), "RelatedTo"
    for relation, start, end in zip(relations, starts.tolist(), ends.tolist(), strict=True):
        yield _row(relation, f"/c/en/{terms[start]}{chance.choice(_SENSES)}", f"/c/en/{terms[end]}", chance)


def _foreign_row(chance: random.Random) -> str:
    start = f"/c/{chance.choice(('fr', 'de', 'ja', 'ru', 'it', 'es', 'en'))}/{_word(chance)}é/n"
    if chance.random() < 0.3:
        return _row("ExternalURL", start, f"http://fr.wiktionary.org/wiki/{_word(chance)}", chance)
    end = f"/c/{chance.choice(('fr', 'de') if start.startswith('/c/en/') else ('fr', 'en'))}/{_word(chance)}"
    return _row(chance.choice(("RelatedTo", "Synonym", "FormOf")), start, end, chance)


def _word(chance: random.Random) -> str:
    return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(6, 14)))


def _row(relation: str, start: str, end: str, chance: random.Random) -> str:
    return (
        f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t"
        '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
        '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], '
        f'"weight": {chance.randint(1, 8) / 2}}}\n'
    )
