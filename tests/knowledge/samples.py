"""Small files in the published formats, and ways to fill a store."""

import gzip
import json
import os

import pytest

from knowledge.edges import Edge
from knowledge.staging import Staged


def row(relation, start, end, weight=1.0):
    start, end = (term if term.startswith(("/c/", "http")) else f"/c/en/{term}" for term in (start, end))
    details = json.dumps({"sources": [{"contributor": "/s/test"}], "weight": weight})
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n"


def dump(path, *rows):
    data = "".join(rows).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def edge(start, relation, end, source="conceptnet", weight=1.0):
    return Edge.of(start, relation, end, source, weight)


def fill(store, *records, source="conceptnet", progress=lambda written: None):
    with Staged() as staged:
        staged.add(records)
        store.replace(source, staged, progress)


def neo4j_settings():
    """Never NEO4J_URI: the tests wipe the server that they are given."""
    if not os.environ.get("LIGATURE_TEST_NEO4J_URI"):
        pytest.skip('LIGATURE_TEST_NEO4J_URI is not set; eval "$(scripts/neo4j start)" sets it')
    return {f"neo4j_{name}": os.environ[f"LIGATURE_TEST_NEO4J_{name.upper()}"] for name in ("uri", "user", "password")}


#: Each synset's words and pointers, by part of speech and offset.
WORDNET = {
    "noun": {
        1: ("animal beast", ["~ 2 n 0000", "~ 3 n 0000"]),
        2: ("dog domestic_dog", ["@ 1 n 0000", "~ 4 n 0000"]),
        3: ("cat", ["@ 1 n 0000"]),
        4: ("puppy", ["@ 2 n 0000"]),
        5: ("Paris", ["#p 6 n 0000"]),
        6: ("France", []),
    },
    "verb": {1: ("run", []), 2: ("dog chase", [])},
    "adj": {1: ("hot(a)", ["! 2 a 0102", "& 3 s 0000"]), 2: ("chilly cold", ["! 1 a 0201"]), 3: ("scorching", [])},
    "adv": {1: ("coldly", ["\\ 2 a 0102"])},
}


def wordnet_folder(folder):
    folder.mkdir()
    for (part, synsets), letter in zip(WORDNET.items(), "nvar", strict=True):
        data, index = ["  1 A licence stands here.\n"], []
        for offset, (words, pointers) in synsets.items():
            spelled = " ".join(f"{word} 0" for word in words.split())
            data.append(f"{offset} 00 {letter} {len(words.split()):02x} {spelled} {len(pointers):03}")
            data.append("".join(f" {pointer}" for pointer in pointers) + " | a gloss\n")
            index += [f"{word.lower().removesuffix('(a)')} {letter} 1 0 1 0 {offset}\n" for word in words.split()]
        (folder / f"data.{part}").write_text("".join(data))
        (folder / f"index.{part}").write_text("".join(index))
    (folder / "verb.exc").write_text("ran run\n")
    return folder
