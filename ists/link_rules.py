"""Links as a scheme wants them: what is wrong with one that is not, and other files' links put in its terms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product

from ists.chunks import derive
from ists.errors import quoted
from ists.links import Link
from ists.pairs import MAX_LINKS, Pair
from ists.records import boundaries_of
from ists.scheme import NOALI, UNALIGNED_TYPES, UNLABELLED, Scheme, Sides, Unit
from ists.scheme_files import is_semeval
from ists.wa import format_score, parse_meaning

_NEEDS = {
    Sides.BOTH: "words from both sentences",
    Sides.FIRST: "words from sentence 1 alone",
    Sides.SECOND: "words from sentence 2 alone",
    Sides.ONE: "words from one sentence alone",
    Sides.ANY: "some words",
}


def fault(link: Link, scheme: Scheme) -> str:
    """Why new work cannot have this link, or nothing. Its label may be left to choose."""
    if unknown := [name for name in link.modifiers if name not in scheme.modifier_names]:
        return f"{quoted(unknown[0])} is not a modifier of the scheme {scheme.name}"
    if len(set(link.modifiers)) < len(link.modifiers):
        return f"it repeats {' or '.join(scheme.modifier_names)}"
    if scheme.links == Unit.RUNS and any(side and max(side) - min(side) >= len(side) for side in link.sides):
        return "its words must stand side by side"
    sides = bool(link.source), bool(link.target)
    if label := scheme.offered.get(link.type):
        if not label.sides.admits(*sides):
            return f"{label.name} needs {_NEEDS[label.sides]}"
        if link.score not in (label.scores or (None,)):
            return f"{label.name} takes " + (
                f"a score of {', '.join(map(str, label.scores))}" if label.scores else "no score"
            )
    elif link.type in UNALIGNED_TYPES and scheme.noali:
        if link.type != NOALI or not Sides.ONE.admits(*sides) or link.score is not None:
            return "a chunk with no counterpart is NOALI, with words from one sentence and no score"
    elif link.type != UNLABELLED:
        return f"{quoted(link.type)} is not a label of the scheme {scheme.name}, which has {', '.join(scheme.offered)}"
    elif link.score is not None or not any(each.sides.admits(*sides) for each in scheme.offered.values()):
        return "it has no label, and none would fit it"
    return ""


def excess(links: Iterable[Link], scheme: Scheme) -> str:
    """Why these are too many to be `singled`, or nothing."""
    if scheme.links == Unit.WORDS and sum(len(link.source) * len(link.target) for link in links) > MAX_LINKS:
        return f"A pair may have at most {MAX_LINKS:,} links between words."
    return ""


def singled(links: Iterable[Link], scheme: Scheme) -> tuple[Link, ...]:
    """In a scheme of words, a link of several is that many links of one word a side, so equal work looks equal."""
    return tuple(one for link in links for one in _cells(link)) if scheme.links == Unit.WORDS else tuple(links)


def translated(links: Iterable[Link], scheme: Scheme, *, labelled: bool) -> tuple[Link, ...]:
    """A file's links under the scheme's labels. Raises ValueError for one that has no place in it.

    A SemEval type becomes the label that starts from it. Unless `labelled`, a link may have no label.
    """
    if is_semeval(scheme):  # Irregular links are as the task's checker allows them.
        return tuple(Link(x.source, x.target, *parse_meaning(x.label, format_score(x.score))) for x in links)
    names = {name.casefold(): scheme.current(name) for name in (*scheme.offered, *scheme.aliases)}
    found = []
    for link in links:
        if link.type in UNALIGNED_TYPES and not link.aligned:
            found += [replace(link, type=NOALI, score=None)] * scheme.noali
            continue
        named = scheme.offered.get(names.get(link.type.casefold(), ""))
        if (label := scheme.starting_from(link.type)) and named in (None, label):
            modifiers = tuple(name for name in link.modifiers if name in scheme.modifier_names)
            link = Link(link.source, link.target, label.name, label.nearest_score(link.score), modifiers)
        elif named:
            link = replace(link, type=named.name)
        if cause := fault(link, scheme) or (labelled and not link.type and "it has no label"):
            raise ValueError(f"A link does not fit: {cause}.")
        found.append(link)
    if cause := excess(found, scheme):
        raise ValueError(cause)
    return tuple({link.sides: link for link in singled(found, scheme)}.values())


def regularised(pair: Pair, scheme: Scheme) -> Pair:
    """The pair as new work must be: with allowed scores, chunks that no link cuts, and no faulty link."""
    labels = ((link, scheme.offered.get(link.type)) for link in pair.links or () if link.counts_in(scheme))
    scored = (replace(link, score=label.nearest_score(link.score) if label else None) for link, label in labels)
    links = {link.sides: link for link in scored if not fault(link, scheme)}
    chunks1, chunks2 = (
        tuple(sorted({*given, *derive(([*sides[side]] for sides in links), len(tokens))}))
        for side, (given, tokens) in enumerate(zip(boundaries_of(pair), (pair.tokens1, pair.tokens2), strict=True))
    )
    return Pair(pair.id, pair.tokens1, pair.tokens2, chunks1, chunks2, tuple(links.values()))


def _cells(link: Link) -> Iterator[Link]:
    for source, target in product(*(combinations(side, min(1, len(side))) for side in (link.source, link.target))):
        yield Link(source, target, link.type, link.score, link.modifiers)
