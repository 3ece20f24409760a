"""The edge that a link implies, and the edges that would have spared people the corrections that they keep making."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from django.db.models import Count, Max, OuterRef, Subquery

from annotate.projects.models import Project, renamed
from annotate.review.gold import gold_of
from annotate.suggestions.models import Suggestion
from ists.links import Link
from ists.scheme import Scheme
from knowledge.edges import MAX_TERM_LENGTH, Edge
from knowledge.sources import PROJECT

#: The commonest relation among those that decide each type.
_RELATIONS = {
    "EQUI": "Synonym",
    "OPPO": "Antonym",
    "SPE1": "IsA",
    "SPE2": "IsA",
    "SIMI": "SimilarTo",
    "REL": "RelatedTo",
}
_ARTICLES = ("a", "an", "the")

#: An edge is proposed once this many pairs needed it, if this share of the gold links between its terms bear it out.
RECURRING, BORNE_OUT = 2, 0.75
LATEST_GOLD = 2000
_LONGEST_TERM = 4


def semeval_type(label: str, scheme: Scheme) -> str | None:
    """The type whose edges decide on this label."""
    return next(
        (each for each in scheme.semeval_types_of(label) if scheme.starting_from(each) == scheme.offered[label]), None
    )


def implied_edge(words1: Sequence[str], words2: Sequence[str], link_type: str) -> Edge:
    """The edge between the words that differ. Where one side has none of its own, it joins all the words."""
    sides = _bare(words1), _bare(words2)
    differing = _differing(*sides)
    start, end = map(" ".join, differing if all(differing) else sides)
    if link_type == "SPE2":
        start, end = end, start
    return Edge.of(start, _RELATIONS[link_type], end, PROJECT)


def _bare(words: Sequence[str]) -> list[str]:
    """In lower case, without articles, and without punctuation that stands alone."""
    said = [word for word in map(str.lower, words) if any(map(str.isalnum, word))]
    return [word for at, word in enumerate(said) if word not in _ARTICLES or at == len(said) - 1]


def _differing(one: list[str], other: list[str]) -> tuple[list[str], list[str]]:
    """Without the words that both begin or end with."""
    one, other = [*one], [*other]
    for end in (0, -1):
        while one and other and one[end] == other[end]:
            del one[end], other[end]
    return one, other


def recurring_corrections(project: Project) -> dict[Edge, int]:
    """Each with the number of the latest gold pairs whose suggestion lacked that link or gave it another type."""
    return _recurring(
        project, project.scheme_text, *gold_of(project).aggregate(Count("pk"), Max("pk"), Max("created")).values()
    )


@lru_cache(maxsize=16)
def _recurring(project: Project, *state: object) -> dict[Edge, int]:
    suggestions = Suggestion.objects.filter(pair=OuterRef("pair"), on_request=False).order_by("-pk")
    latest = gold_of(project).annotate(suggested=Subquery(suggestions.values("links")[:1])).order_by("-pk")
    corrected: Counter[Edge] = Counter()
    said: dict[frozenset[str], Counter[Edge]] = defaultdict(Counter)
    rows = latest.values_list("pair__tokens1", "pair__tokens2", "links", "suggested")[:LATEST_GOLD]
    for tokens1, tokens2, links, suggested in rows:
        types = {link.sides: link.type for link in map(Link.from_json, renamed(suggested or [], project.scheme))}
        mended = set()
        for link in map(Link.from_json, renamed(links, project.scheme)):
            words1, words2 = [tokens1[at] for at in link.source], [tokens2[at] for at in link.target]
            meant = semeval_type(link.type, project.scheme)
            if meant and all(map(_is_term, _differing(_bare(words1), _bare(words2)))):
                edge = implied_edge(words1, words2, meant)
                said[frozenset((edge.start, edge.end))][edge] += 1
                if suggested is not None and types.get(link.sides) != link.type and edge.start != edge.end:
                    mended.add(edge)
        corrected.update(mended)
    return {
        edge: count
        for edge, count in corrected.items()
        if count >= RECURRING
        and (between := said[frozenset((edge.start, edge.end))])[edge] >= BORNE_OUT * between.total()
    }


def _is_term(words: Sequence[str]) -> bool:
    return 0 < len(words) <= _LONGEST_TERM and len(" ".join(words)) <= MAX_TERM_LENGTH
