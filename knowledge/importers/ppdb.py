"""PPDB 2.0 packs: `[LHS] ||| phrase ||| paraphrase ||| features ||| alignment ||| entailment`."""

import re
from collections.abc import Iterator
from pathlib import Path

from knowledge.edges import Edge
from knowledge.importers.lines import OnRead, bad_line, read_lines
from knowledge.sources import PPDB

_RELATIONS = {
    "Equivalence": "Synonym",
    "ForwardEntailment": "IsA",
    "ReverseEntailment": "IsA",
    "Exclusion": "DistinctFrom",
    "OtherRelated": "RelatedTo",
    "Independent": None,
    "NA": "RelatedTo",
}
_SCORE = re.compile(r"(?:^| )PPDB2\.0Score=(-?\d+(?:\.\d+)?)")
_NONTERMINAL = re.compile(r"\[\S+,\d\]")
_EXPECTED = "six fields with ||| between them, a PPDB2.0Score in the fourth and an entailment label in the last"


def read(path: Path, on_read: OnRead) -> Iterator[Edge]:
    """Paraphrases, weighted by their score (0 for NA), without syntactic templates and unrelated (Independent) ones."""
    for number, line in enumerate(read_lines(path, on_read), start=1):
        try:
            _, phrase, paraphrase, features, _, entailment = line.decode().rstrip().split(" ||| ")
            relation = _RELATIONS[entailment]
            if "PPDB2.0Score=" not in features:
                raise ValueError(features)
        except (ValueError, KeyError) as error:
            if line.strip():
                raise bad_line(path, number, line, "PPDB 2.0", _EXPECTED) from error
            continue
        if relation is None or _NONTERMINAL.search(phrase):
            continue
        if entailment == "ReverseEntailment":
            phrase, paraphrase = paraphrase, phrase
        score = _SCORE.search(features)
        yield Edge.of(phrase, relation, paraphrase, PPDB, float(score[1]) if score else 0.0)
