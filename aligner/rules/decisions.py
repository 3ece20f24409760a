"""A project's own edges decide: they draw their terms' chunks together and set the type, whatever the aligner said."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from aligner.labels import LABELS, TYPE_OF, runners_up
from aligner.lexical import NEGATIONS, Matrix, is_content, normalise
from aligner.parsing import irregular
from aligner.rules.glossary import Match, matches
from ists.link_rules import singled
from ists.links import LINK_TYPES, Link
from ists.pairs import Pair
from ists.scheme import UNLABELLED, Scheme, Unit
from ists.scheme_files import SEMEVAL, is_semeval
from ists.suggestions import Evidence, SuggestedLink, Suggestion
from knowledge.graph import Graph
from knowledge.terms import base_forms

#: From pairs of one chunk a side to the probability of each of LABELS.
Weigh = Callable[[Sequence[Pair]], list[Matrix]]

_NEGATIONS = NEGATIONS | {"without", "non", "neither", "nor"}
#: Function words that change what a chunk says.
_TELLING = frozenset({"over", "under"})
#: Of two differences in one link, the type that stands earlier here gives way.
_STRENGTH = ("EQUI", "SPE1", "SPE2", "SIMI", "REL", "OPPO")


class Joined(NamedTuple):
    """The tokens of some chunks of each sentence, and the matches that draw them together."""

    source: frozenset[int]
    target: frozenset[int]
    matches: tuple[Match, ...]

    def rest(self, pair: Pair) -> tuple[set[str], set[str]]:
        """The words that each side has and the other lacks, apart from the terms."""
        one = _words(pair.tokens1, self.source.difference(*(match.first.tokens for match in self.matches)))
        two = _words(pair.tokens2, self.target.difference(*(match.second.tokens for match in self.matches)))
        return _lacking(one, two), _lacking(two, one)

    def phrases(self, pair: Pair) -> list[Pair]:
        """The two sides alone, and then again with sentence 1's terms in place of sentence 2's."""
        swaps: dict[int, Sequence[str]] = {}
        for first, second, _ in self.matches:
            swaps |= dict.fromkeys(second.tokens, ()) | {second.tokens[0]: [pair.tokens1[i] for i in first.tokens]}
        one = tuple(pair.tokens1[i] for i in sorted(self.source))
        two = tuple(pair.tokens2[j] for j in sorted(self.target))
        levelled = tuple(word for j in sorted(self.target) for word in swaps.get(j, [pair.tokens2[j]]))
        return [Pair(pair.id, one, other, (0,), (0,)) for other in (two, levelled)]


def decided(
    pairs: Sequence[Pair],
    suggestions: Sequence[Suggestion],
    graph: Graph | None,
    weigh: Weigh,
    scheme: Scheme = SEMEVAL,
) -> list[Suggestion]:
    """The suggestions for these chunked pairs, changed wherever the project's own edges have a say."""
    if graph is None or not graph.glossary:
        return list(suggestions)
    joins = [
        _joins(pair, [each.link for each in said.links], graph, scheme)
        for pair, said in zip(pairs, suggestions, strict=True)
    ]
    phrases = [one for pair, some in zip(pairs, joins, strict=True) for join in some for one in join.phrases(pair)]
    weights = iter(weigh(phrases) if phrases else ())
    return [
        _with_links(
            said, [one for join in some for one in _labelled(pair, join, said, next(weights), next(weights), scheme)]
        )
        for pair, said, some in zip(pairs, suggestions, joins, strict=True)
    ]


def with_effects(suggestion: Suggestion, scheme: Scheme = SEMEVAL) -> Suggestion:
    """Has all evidence that implies a type name the label which starts from it, and say whether the link's agrees."""

    def marked(reason: Evidence, link: Link) -> Evidence:
        if not reason.implies:
            return reason
        if (label := scheme.starting_from(reason.implies)) is None:
            return replace(reason, implies="", effect="")
        return replace(
            reason, implies=label.name, effect=reason.effect or ("agrees" if label.name == link.type else "overruled")
        )

    links = (
        replace(one, evidence=tuple(marked(each, one.link) for each in one.evidence)) if one.evidence else one
        for one in suggestion.links
    )
    return replace(suggestion, links=tuple(links))


def _joins(pair: Pair, links: Sequence[Link], graph: Graph, scheme: Scheme) -> list[Joined]:
    """No two share a chunk. The model's larger link is kept unless the terms' own chunks differ in less."""
    joins: list[Joined] = []
    for match in matches(pair, links, graph):
        join = Joined(_chunks(pair.spans1, match.first.tokens), _chunks(pair.spans2, match.second.tokens), (match,))
        for other in [other for other in joins if other.source & join.source or other.target & join.target]:
            joins.remove(other)
            join = Joined(other.source | join.source, other.target | join.target, other.matches + join.matches)
        joins.append(join)
    for link in links:
        source, target = link.sides
        touched = [join for join in joins if join.source & source or join.target & target]
        if len(touched) == 1 and touched[0].source <= source and touched[0].target <= target:
            wider = Joined(source, target, touched[0].matches)
            if any(touched[0].rest(pair)) or not any(wider.rest(pair)):
                joins[joins.index(touched[0])] = wider
    if scheme.links == Unit.RUNS:  # Where an edit lies follows from the text, so an edge can only label it.
        return [join for join in joins if any(link.sides == join[:2] for link in links)]
    return joins


def _labelled(
    pair: Pair, join: Joined, said: Suggestion, labels: Matrix, levelled: Matrix, scheme: Scheme
) -> list[SuggestedLink]:
    """`labels` are the model's for the two sides, and `levelled` for what else differs between them."""
    only1, only2 = join.rest(pair)
    link_type = reduce(_combined, (match.implies for match in join.matches))
    rest_type, sure = _type_of_rest(only1 - _NEGATIONS, only2 - _NEGATIONS, levelled)
    if bool(only1 & _NEGATIONS) != bool(only2 & _NEGATIONS):
        rest_type, sure = "OPPO", float((levelled @ TYPE_OF)[LINK_TYPES.index("OPPO")])
    link_type = _combined(link_type, rest_type)
    scores = (labels + 1e-12) * TYPE_OF[:, LINK_TYPES.index(link_type)]
    link = Link(tuple(sorted(join.source)), tuple(sorted(join.target)), *LABELS[int(scores.argmax())])
    confidence = min(0.99, sure * float(scores.max() / scores.sum()))
    before = next((each for each in said.links if each.link.sides == link.sides), None)
    if not is_semeval(scheme):
        link, confidence = _in_scheme(link, min(0.99, sure), before, scheme)
    if before and before.link.type == link.type:
        link, confidence = before.link, max(confidence, before.confidence)
    alone = not (only1 or only2)
    own = [m.evidence(pair, "decided" if alone and m.implies == link_type else "weighed") for m in join.matches]
    used = {edge for reason in own for edge in reason.edges}
    others = [reason for reason in (before.evidence if before else ()) if used.isdisjoint(reason.edges)]
    alternatives = runners_up(labels, link_type) if is_semeval(scheme) else ()
    return [SuggestedLink(one, confidence, alternatives, (*own, *others)) for one in singled([link], scheme)]


def _in_scheme(link: Link, sure: float, before: SuggestedLink | None, scheme: Scheme) -> tuple[Link, float]:
    """With its probability. Where no label starts from the link's type, the edge only draws the words together."""
    if label := scheme.starting_from(link.type):
        return replace(link, type=label.name, score=label.nearest_score(link.score)), sure
    if before:
        return before.link, before.confidence
    if default := scheme.offered.get(scheme.default):
        return replace(link, type=default.name, score=default.nearest_score(link.score)), sure
    return replace(link, type=UNLABELLED, score=None), sure


def _type_of_rest(only1: Collection[str], only2: Collection[str], levelled: Matrix) -> tuple[str, float]:
    """With its probability. A side that only adds words is the more specific, and the model judges the other cases."""
    if not (only1 or only2):
        return "EQUI", 1.0
    types = levelled @ TYPE_OF
    name = LINK_TYPES[int(types.argmax())] if only1 and only2 else "SPE1" if only1 else "SPE2"
    return name, float(types[LINK_TYPES.index(name)])


def _combined(one: str, other: str) -> str:
    """The type of a link with two differences. Each side may be the more specific, or opposites may cancel."""
    if {one, other} == {"SPE1", "SPE2"} or one == other == "OPPO":
        return "SIMI"
    return max(one, other, key=_STRENGTH.index)


def _with_links(said: Suggestion, new: Sequence[SuggestedLink]) -> Suggestion:
    """A link of the model's that loses a chunk keeps the others, with half its confidence and without its reasons."""
    if not new:
        return said
    taken1, taken2 = {i for each in new for i in each.link.source}, {j for each in new for j in each.link.target}
    links = list(new)
    for each in said.links:
        source = tuple(i for i in each.link.source if i not in taken1)
        left = replace(each.link, source=source, target=tuple(j for j in each.link.target if j not in taken2))
        if left == each.link:
            links.append(each)
        elif left.aligned:
            links.append(replace(each, link=left, confidence=each.confidence / 2, evidence=()))
    before, after = (math.prod(each.confidence for each in some) for some in (said.links, links))
    confidence = min(after, said.confidence * after / before) if before else 0.0
    return replace(said, links=tuple(sorted(links, key=lambda each: each.link.source)), confidence=confidence)


def _chunks(spans: Sequence[range], tokens: range) -> frozenset[int]:
    return frozenset(i for span in spans if span.start < tokens.stop and tokens.start < span.stop for i in span)


def _words(tokens: Sequence[str], places: Iterable[int]) -> set[str]:
    return {word for word in (normalise(tokens[i]) for i in places) if is_content(word) or word in _TELLING}


def _lacking(words: set[str], others: set[str]) -> set[str]:
    forms = {form for other in others for form in base_forms(other, irregular)}
    return {word for word in words if forms.isdisjoint(base_forms(word, irregular))}
