"""R1: two chunks align if the graph relates a word or phrase of one to one of the other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Token

from aligner.lexical import is_content
from aligner.parsing import ParsedPair
from aligner.rules.rule import Cell, Finding, Rule, consequent, shape
from ists.suggestions import Evidence
from knowledge.edges import RANKS, RELATIONS, Edge, normalise
from knowledge.graph import Graph
from knowledge.sources import PROJECT, SOURCES

CONTENT_TAGS = frozenset({"ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB", "NUM"})
MAX_EVIDENCE = 3
#: The longest imported term that is looked up. A project's own terms have no such limit: see `glossary`.
_MOST_WORDS = 4

#: "IsA>" is an edge from sentence 1 to sentence 2, and "IsA<" one the other way. Symmetric relations have no sign.
FEATURES = tuple(
    name + sign for name, relation in RELATIONS.items() for sign in ([""] if relation.symmetric else [">", "<"])
)
_COLUMNS = {name: column for column, name in enumerate(FEATURES)}


class Mention(NamedTuple):
    """A term in a chunk: `shown` is its spelling for annotators, and `written` the words that it stands for."""

    chunk: int
    shown: str
    written: str


Mentions = dict[str, list[Mention]]


class _Match(NamedTuple):
    edge: Edge
    first: Mention
    second: Mention
    forward: bool


def mentions(doc: Doc, spans: Sequence[range]) -> Mentions:
    """Each chunk's content words and the phrases that run from one to another, as written and as lemmas.

    A word that the tagger takes for a function word or for noise counts too, unless it is known to be one.
    """
    found: Mentions = defaultdict(list)
    texts, lemmas = [token.text for token in doc], [token.lemma_ for token in doc]
    content = [token.pos_ in CONTENT_TAGS or _is_unusual(token) for token in doc]
    for chunk, span in enumerate(spans):
        for i, j in combinations_with_replacement([i for i in span if content[i]], 2):
            if j - i < _MOST_WORDS:
                spellings = [
                    " ".join(words) for words in (texts[i : j + 1], lemmas[i : j + 1], (*texts[i:j], lemmas[j]))
                ]
                written = normalise(spellings[0])
                for term, shown in {normalise(spelling): spelling for spelling in reversed(spellings)}.items():
                    found[term].append(Mention(chunk, shown, written))
    return found


def _is_unusual(token: Token) -> bool:
    return not token.is_stop and is_content(token.lower_)


def look_up(sides: Sequence[tuple[Mentions, Mentions]], graph: Graph) -> list[Edge]:
    """The edges between the two sentences of every pair, from one question to the graph."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for first, second in sides:
        for term in first:
            wanted[term].update(second)
    return graph.between(wanted)


def _related(batch: Sequence[ParsedPair], graph: Graph | None) -> list[Finding]:
    if graph is None or graph.is_empty():
        return [_finding(parsed, iter(())) for parsed in batch]
    sides = [(mentions(each.doc1, each.pair.spans1), mentions(each.doc2, each.pair.spans2)) for each in batch]
    edges: dict[str, dict[str, list[Edge]]] = defaultdict(lambda: defaultdict(list))
    for edge in look_up(sides, graph):
        edges[edge.start][edge.end].append(edge)
        edges[edge.end][edge.start].append(edge)
    return [_finding(parsed, _matches(*side, edges)) for parsed, side in zip(batch, sides, strict=True)]


def _matches(first: Mentions, second: Mentions, edges: dict[str, dict[str, list[Edge]]]) -> Iterator[_Match]:
    for term in first.keys() & edges.keys():
        for other in second.keys() & edges[term].keys():
            for edge, one, two in product(edges[term][other], first[term], second[other]):
                # What both chunks have needs no graph: "tree branch" twice owes nothing to "branch is part of tree".
                if not (_has(second, two.chunk, one.written) and _has(first, one.chunk, two.written)):
                    yield _Match(edge, one, two, forward=edge.start == term)


def _has(side: Mentions, chunk: int, term: str) -> bool:
    return any(mention.chunk == chunk for mention in side.get(term, ()))


def _finding(parsed: ParsedPair, matches: Iterator[_Match]) -> Finding:
    features = np.zeros((*shape(parsed), len(FEATURES)), dtype=np.float32)
    evidence: dict[Cell, dict[frozenset[str], Evidence]] = defaultdict(dict)
    for match in sorted(matches, key=_best_first):
        edge, first, second, forward = match
        relation = RELATIONS[edge.relation]
        sign = "" if relation.symmetric else ">" if forward else "<"
        features[first.chunk, second.chunk, _COLUMNS[edge.relation + sign]] = 1
        start, end = (second, first) if sign == "<" else (first, second)
        reasons = evidence[first.chunk, second.chunk]
        if len(reasons) < MAX_EVIDENCE:
            text, implies = f"{start.shown} {relation.phrase} {end.shown}", consequent(edge.relation, forward=forward)
            reason = Evidence("R1", text, SOURCES[edge.source].name, (edge.claim,), edge.source == PROJECT, implies)
            reasons.setdefault(frozenset((edge.start, edge.end)), reason)
    return Finding.of(parsed, {cell: tuple(reasons.values()) for cell, reasons in evidence.items()}, features)


def _best_first(match: _Match) -> tuple[bool, int, float, _Match]:
    return match.edge.source != PROJECT, RANKS[match.edge.relation], -match.edge.weight, match


R1 = Rule("R1", _related, FEATURES)
