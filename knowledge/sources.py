"""Where edges come from, and the credit that is due wherever they show."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    credit: str = ""
    url: str = ""


CONCEPTNET = "conceptnet"
WORDNET = "wordnet"
PPDB = "ppdb"
#: A project's own edges, which are never in a store.
PROJECT = "project"

SOURCES: Mapping[str, Source] = {
    CONCEPTNET: Source(
        "ConceptNet", "ConceptNet 5, by the Commonsense Computing Initiative, CC BY-SA 4.0", "https://conceptnet.io"
    ),
    WORDNET: Source("WordNet", "WordNet, by Princeton University, WordNet licence", "https://wordnet.princeton.edu"),
    PPDB: Source("PPDB", "PPDB 2.0, the Paraphrase Database, by Pavlick et al. (2015)", "http://paraphrase.org"),
    PROJECT: Source("this project"),
}
