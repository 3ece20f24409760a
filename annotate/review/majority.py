"""What most of three or more people made of a pair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from annotate.errors import Refused
from annotate.projects.models import Pair
from annotate.review.models import Annotation
from annotate.review.work import Work, check
from ists.chunks import Chunks
from ists.links import Link

FEWEST_VOTERS = 3


def majority(pair: Pair, annotations: Iterable[Annotation]) -> Work | None:
    """The links and boundaries that more than half of the planned annotations have.

    None unless that settles every word: on each, more than half must have made just the links that are kept. So a link
    that everyone labelled differently is never dropped in silence.
    """
    scheme = pair.project.scheme
    works = [Work.of(each.latest, scheme) for each in annotations if each.holds_place and each.latest]
    if len(works) < FEWEST_VOTERS:
        return None
    made = [{link.meaning: link for link in work.links if link.counts_in(scheme) or link.modifiers} for work in works]
    votes = Counter(meaning for links in made for meaning in links)
    kept = {meaning: link for links in made for meaning, link in links.items() if 2 * votes[meaning] > len(works)}
    result, opinions = _by_word(kept.values()), [_by_word(links.values()) for links in made]
    for word in {word for opinion in opinions for word in opinion}:
        if 2 * sum(opinion.get(word) == result.get(word) for opinion in opinions) <= len(works):
            return None
    chunks1, chunks2 = _boundaries([each.chunks1 for each in works]), _boundaries([each.chunks2 for each in works])
    if chunks1 is None or chunks2 is None:
        return None
    work = Work(chunks1, chunks2, tuple(kept.values()), scheme)
    try:
        check(pair, work, finished=True)
    except Refused:
        return None
    return work.completed(pair)


def _by_word(links: Iterable[Link]) -> dict[tuple[int, int], set[object]]:
    words = defaultdict[tuple[int, int], set[object]](set)
    for link in links:
        for side, tokens in enumerate((link.source, link.target)):
            for token in tokens:
                words[side, token].add(link.meaning)
    return words


def _boundaries(opinions: Sequence[Chunks]) -> Chunks | None:
    """None where the vote on one is tied."""
    votes = Counter(start for chunks in opinions for start in chunks)
    if any(2 * count == len(opinions) for count in votes.values()):
        return None
    return tuple(sorted(start for start, count in votes.items() if 2 * count > len(opinions)))
