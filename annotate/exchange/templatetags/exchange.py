"""What the project page's cards need to know."""

from django import template

from annotate.exchange.exports import Summary
from annotate.exchange.uploads import MAX_BYTES, TOO_LARGE
from ists.scheme import Scheme
from ists.writing import Format, formats_for

register = template.Library()


@register.simple_tag
def upload_limit() -> dict[str, object]:
    return {"bytes": MAX_BYTES, "megabytes": MAX_BYTES >> 20, "message": TOO_LARGE}


@register.simple_tag
def gold_summary(states: dict[str, int]) -> Summary:
    """What an export without filters would say, from the counts that the page already has."""
    return Summary(states["gold"], {state: count for state, count in states.items() if count and state != "gold"})


_FORMATS = {
    Format.SEMEVAL: "The five SemEval files (zip)",
    Format.PHARAOH: "Pharaoh links, with their sentences (zip)",
    Format.JSONL: "JSON Lines, with provenance",
    Format.LINKS: "Table of links (CSV)",
}


@register.simple_tag
def export_formats(scheme: Scheme) -> list[tuple[Format, str]]:
    return [(each, _FORMATS[each]) for each in formats_for(scheme)]
