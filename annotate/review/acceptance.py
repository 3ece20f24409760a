"""What a person made of the suggestion that they were first shown, its chunks included."""

from typing import Any, NamedTuple

from annotate.review.work import Work
from ists.links import Link


class Acceptance(NamedTuple):
    """Each suggested link is accepted, changed or removed. `added` counts the person's links that touch none."""

    accepted: int = 0
    changed: int = 0
    added: int = 0
    removed: int = 0
    as_suggested: bool = False


def acceptance(work: Work, suggestion: Work) -> Acceptance:
    fates = _compared(suggestion, work, "removed")
    added = _compared(work, suggestion, "added").count("added")
    return Acceptance(
        fates.count("accepted"), fates.count("changed"), added, fates.count("removed"), work.agrees_with(suggestion)
    )


def with_origins(work: Work, suggestion: Work | None) -> dict[str, Any]:
    """As the fields of a `Revision`, whose links each say whether they were accepted, changed or added."""
    fields = work.fields()
    for link, origin in zip(
        fields["links"], _compared(work, suggestion or Work((), (), (), work.scheme), "added"), strict=True
    ):
        link["origin"] = origin
    return fields


def _compared(work: Work, other: Work, absent: str) -> list[str | None]:
    """For each link of `work`: what `other` has in its place. None for NOALI."""
    same = {link.meaning for link in other.links}
    made = [link for link in other.links if link.counts_in(work.scheme)]
    moved1, moved2 = {*work.chunks1} ^ {*other.chunks1}, {*work.chunks2} ^ {*other.chunks2}

    def counterpart(link: Link) -> str:
        if link.meaning in same and moved1.isdisjoint(link.source) and moved2.isdisjoint(link.target):
            return "accepted"
        return "changed" if any(_overlap(link, each) for each in made) else absent

    return [counterpart(link) if link.counts_in(work.scheme) else None for link in work.links]


def _overlap(link: Link, other: Link) -> bool:
    """On each side that both have."""
    shared = [not one.isdisjoint(two) for one, two in zip(link.sides, other.sides, strict=True) if one and two]
    return bool(shared) and all(shared)
