"""Where a project's own edges join a term of one sentence to a term of the other."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from aligner.parsing import irregular
from aligner.rules.rule import consequent
from ists.links import Link
from ists.pairs import Pair
from ists.suggestions import Evidence
from knowledge.edges import RELATIONS
from knowledge.glossary import Route
from knowledge.graph import Graph
from knowledge.sources import PROJECT, SOURCES
from knowledge.terms import Occurrence, outermost, parts


class Match(NamedTuple):
    """A term of sentence 1, a term of sentence 2, and what the glossary says of them. None means "the same term"."""

    first: Occurrence
    second: Occurrence
    route: Route | None

    @property
    def implies(self) -> str:
        return consequent(self.route.relation, forward=self.route.forward) if self.route else "EQUI"

    def evidence(self, pair: Pair, effect: str) -> Evidence:
        assert self.route is not None
        start = " ".join(pair.tokens1[i] for i in self.first.tokens)
        end = " ".join(pair.tokens2[j] for j in self.second.tokens)
        relation, edges = RELATIONS[self.route.relation], self.route.edges
        if not (self.route.forward or relation.symmetric):
            start, end = end, start
        through = f", by way of {edges[0].other(self.first.term)}" if len(edges) > 1 else ""
        text, claims = f"{start} {relation.phrase} {end}{through}", tuple(edge.claim for edge in edges)
        return Evidence("R1", text, SOURCES[PROJECT].name, claims, True, self.implies, effect)


def own_terms(tokens: Sequence[str], graph: Graph | None) -> list[Occurrence]:
    return graph.glossary.terms.find(tokens, irregular) if graph is not None and graph.glossary else []


def matches(pair: Pair, links: Sequence[Link], graph: Graph) -> list[Match]:
    """Each word is in one match at most, and where there is a choice the model's `links` settle it.

    A term that both sentences have is its own counterpart. Otherwise the longest terms go first.
    """
    terms1, terms2 = own_terms(pair.tokens1, graph), own_terms(pair.tokens2, graph)
    routes = ((one, two, graph.glossary.route(one.term, two.term)) for one, two in product(terms1, terms2))
    related = [Match(one, two, route) for one, two, route in routes if route and not _spelt_alike(pair, one, two)]
    same = [Match(one, two, None) for one, two in product(outermost(terms1), outermost(terms2)) if one.term == two.term]
    twice = {(match.first.tokens, match.second.tokens) for match in same}

    def priority(match: Match) -> tuple[object, ...]:
        one, two, route = match
        linked = any(one.tokens[0] in link.source and two.tokens[0] in link.target for link in links)
        apart = abs(one.tokens[0] / len(pair.tokens1) - two.tokens[0] / len(pair.tokens2))
        length, exact = len(one.tokens) + len(two.tokens), one.exact + two.exact
        # "arms" against "arm" is one term twice, unless the glossary has an edge between just these spellings.
        first = route is None or (exact == 2 and (one.tokens, two.tokens) in twice)
        alike = _spelt_alike(pair, one, two)
        return not alike, not first, -length, -exact, not linked, route.rank if route else (), apart

    chosen: list[Match] = []
    taken: set[int] = set()
    for match in sorted(same + related, key=priority):
        if taken.isdisjoint(tokens := {*match.first.tokens, *(~j for j in match.second.tokens)}):
            taken |= tokens
            chosen.append(match)
    return [match for match in chosen if match.route]


def _spelt_alike(pair: Pair, one: Occurrence, two: Occurrence) -> bool:
    return [parts(pair.tokens1[i]) for i in one.tokens] == [parts(pair.tokens2[j]) for j in two.tokens]
