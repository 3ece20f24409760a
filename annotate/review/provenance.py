"""What a person made of the suggestion that they were shown."""

from collections.abc import Sequence

from ists.links import Link


def origins(links: Sequence[Link], suggested: Sequence[Link]) -> list[str | None]:
    """For each link: accepted as suggested, changed from a suggested link, or added. None for NOALI."""
    meanings = {link.meaning for link in suggested}

    def origin(link: Link) -> str:
        if link.meaning in meanings:
            return "accepted"
        return "changed" if any(_overlap(link, other) for other in suggested) else "added"

    return [origin(link) if link.aligned else None for link in links]


def count_removed(links: Sequence[Link], suggested: Sequence[Link]) -> int:
    return sum(not any(_overlap(link, other) for link in links) for other in suggested)


def _overlap(link: Link, other: Link) -> bool:
    return not set(link.source).isdisjoint(other.source) and not set(link.target).isdisjoint(other.target)
