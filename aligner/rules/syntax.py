"""R2: two chunks align if their words have like places in the two dependency trees (Maji et al., section 3.4)."""

from collections.abc import Sequence

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from aligner.parsing import ParsedPair
from aligner.rules.rule import Finding, Matrix, Rule
from ists.suggestions import Evidence
from knowledge.graph import Graph

#: The paper gives no threshold. This one balances precision and recall on the headlines and images train sets.
THRESHOLD = 0.55

_TAGS = {int(tag): column for column, tag in enumerate(IDS.values())}
_EVIDENCE = (Evidence("R2", "same role in both sentences"),)


def word_similarity(doc1: Doc, doc2: Doc) -> Matrix:
    """(tokens 1, tokens 2): the mean of ancestors' tag overlap, children's tag overlap, and both being roots."""
    (ancestors1, children1), (ancestors2, children2) = _tags_around(doc1), _tags_around(doc2)
    roots = np.outer(~ancestors1.any(axis=1), ~ancestors2.any(axis=1))
    return ((_jaccard(ancestors1, ancestors2) + _jaccard(children1, children2) + roots) / 3).astype(np.float32)


def _tags_around(doc: Doc) -> tuple[Matrix, Matrix]:
    """Two (tokens, tags) indicators: the tags above each word, and those directly below it."""
    ancestors, children = np.zeros((2, len(doc), len(_TAGS)), dtype=np.float32)
    for token in doc:
        for ancestor in token.ancestors:
            ancestors[token.i, _TAGS[ancestor.pos]] = 1
        if token.head.i != token.i:
            children[token.head.i, _TAGS[token.pos]] = 1
    return ancestors, children


def _jaccard(first: Matrix, second: Matrix) -> Matrix:
    """Two empty sets are alike, as two leaves are."""
    shared = first @ second.T
    union = first.sum(axis=1)[:, None] + second.sum(axis=1) - shared
    return np.where(union > 0, shared / np.maximum(union, 1), 1).astype(np.float32)


def _chunk_similarity(words: Matrix, rows: Sequence[range], columns: Sequence[range]) -> Matrix:
    """(row chunks, column chunks): the mean over a row chunk's words of their best match in the column chunk."""
    best = np.maximum.reduceat(words, [span.start for span in columns], axis=1)
    totals = np.add.reduceat(best, [span.start for span in rows], axis=0)
    return np.asarray(totals / np.array([[len(span)] for span in rows]), dtype=np.float32)


def _finding(parsed: ParsedPair) -> Finding:
    words, spans1, spans2 = word_similarity(parsed.doc1, parsed.doc2), parsed.pair.spans1, parsed.pair.spans2
    forward, backward = _chunk_similarity(words, spans1, spans2), _chunk_similarity(words.T, spans2, spans1).T
    evidence = {(int(i), int(j)): _EVIDENCE for i, j in np.argwhere(forward >= THRESHOLD)}
    return Finding.of(parsed, evidence, np.stack([forward, backward], axis=-1))


def _syntactically_similar(batch: Sequence[ParsedPair], graph: Graph | None) -> list[Finding]:
    return [_finding(parsed) for parsed in batch]


R2 = Rule("R2", _syntactically_similar, ("SynSim>", "SynSim<"))
