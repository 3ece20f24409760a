"""What a pair's gold says in the place of one link, for the audit. Punctuation beside words makes no difference."""

from collections.abc import Iterable, Sequence

from annotate.review.models import Gold
from ists.links import Link
from ists.metric import PUNCTUATION
from ists.scheme import Scheme


def links_of(gold: Gold, scheme: Scheme) -> list[Link]:
    return [link for link in gold.ists_links(scheme) if link.counts_in(scheme)]


def links_at(gold: Gold, place: Link, scheme: Scheme) -> list[Link]:
    """Those between just the words that `place` joins."""
    sides = sides_of(gold, place, scheme)
    return [link for link in links_of(gold, scheme) if sides_of(gold, link, scheme) == sides]


def described(gold: Gold, place: Link, scheme: Scheme) -> str:
    """The label in that place or, failing one, what the gold links those words to."""
    if same := links_at(gold, place, scheme):
        return "; ".join(map(label_of, same))
    first, second = sides_of(gold, place, scheme)
    touching = [link for link in links_of(gold, scheme) if first & set(link.source) or second & set(link.target)]
    return "; ".join(" ↔ ".join(texts_of(gold, link)) + f": {label_of(link)}" for link in touching) or "no link"


def label_of(link: Link) -> str:
    label = "_".join((link.type or "a link", *sorted(link.modifiers)))
    return label if link.score is None else f"{label} {link.score:g}"


def sides_of(gold: Gold, link: Link, scheme: Scheme) -> tuple[set[int], set[int]]:
    if not scheme.chunked:
        return set(link.source), set(link.target)
    return set(_words(gold.pair.tokens1, link.source)), set(_words(gold.pair.tokens2, link.target))


def texts_of(gold: Gold, link: Link) -> tuple[str, str]:
    first, second = (
        " ".join(tokens[i] for i in _words(tokens, side) or side)
        for tokens, side in ((gold.pair.tokens1, link.source), (gold.pair.tokens2, link.target))
    )
    return first, second


def _words(tokens: Sequence[str], side: Iterable[int]) -> list[int]:
    return [i for i in sorted(side) if tokens[i] not in PUNCTUATION]
